// What teammates have said and documents hold, as passages that could answer a question.
import { distinctById } from "../base/json.ts";
import { asLine, describeBelief, describeItem, type Remembered, withinBudget } from "./describe.ts";
import { believe, entitiesIn, factsAbout } from "./facts/read.ts";
import { guarded, type Memory, type Viewer } from "./guard.ts";
import { activeNotes, searchNotes } from "./notes/search.ts";
import type { Item } from "./records.ts";
import { phrasesOf } from "./vocabulary.ts";

export interface Passage {
  /** With its source, ready to show. */
  line: string;
  /** What it is matched by: its own words, and for a fact the other ways of stating it. */
  words: string;
  /** The known people and accounts that both it and the question name. */
  about: string[];
  /** Its value is a person or a company, so it can answer "who". */
  namesSomeone: boolean;
}

const MOST_HITS = 20;
const MOST_NEWEST = 60;
const TOKENS = 3000;

/**
 * Facts first, then notes, the closest first. For a model, the newest notes fill the room that is left, since it can see
 * that one answers a question with which it shares no word. What a record said is left out, as it may have changed.
 */
export function passagesFor(
  memory: Memory,
  viewer: Viewer,
  question: string,
  reader: "person" | "model",
): Promise<Passage[]> {
  const { vocabulary, tables } = memory;
  return guarded(
    memory,
    viewer,
    { action: "search", uses: reader === "model" ? ["work", "model"] : [] },
    async (guard) => {
      const entities = await entitiesIn(guard, question);
      const beliefs = believe(guard, await factsAbout(guard, entities), {
        during: { from: guard.now, to: null },
      }).filter(({ fact }) => {
        const { setting, told } = vocabulary.predicates.get(fact.predicate) ?? {};
        return fact.source.kind !== "record" && !setting && told !== false;
      });
      const hits = await searchNotes(guard, question, { limit: MOST_HITS, entities });
      const newest = reader === "model" ? await tables.notes.list({}, { limit: MOST_NEWEST, newestFirst: true }) : [];
      const notes = distinctById([
        ...hits.map(({ note }) => note),
        ...(await activeNotes(
          guard,
          newest.map(({ id }) => id),
        )),
      ]);
      const described: [Item, Remembered][] = [
        ...beliefs.map((belief): [Item, Remembered] => [belief.fact, describeBelief(vocabulary, belief)]),
        ...notes.map((note): [Item, Remembered] => [note, describeItem(vocabulary, note)]),
      ];
      const fitting = new Set(
        withinBudget(
          described.map(([, shown]) => shown),
          TOKENS,
        ),
      );
      const kept = described.filter(([, shown]) => fitting.has(shown));
      guard.disclose(kept.map(([item]) => item));
      return kept.map(([item, shown]) => {
        const predicate = item.kind === "fact" ? vocabulary.predicates.get(item.predicate) : undefined;
        const phrases = (predicate ? phrasesOf(predicate) : []).join(" ").replaceAll(/\{\w+\}/g, "");
        const about =
          item.kind === "fact"
            ? [item.subject.name]
            : entities.map(({ name }) => name).filter((name) => shown.text.includes(name));
        return {
          line: asLine(shown),
          words: `${shown.text} ${phrases}`,
          about,
          namesSomeone: predicate?.type === "entity",
        };
      });
    },
  );
}
