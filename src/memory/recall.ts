import { handOver, isRelevant } from "./ask.ts";
import { asLine, describeBelief } from "./describe.ts";
import { believe, entitiesIn, factsAbout } from "./facts/read.ts";
import type { Belief } from "./facts/timeline.ts";
import { guarded } from "./guard.ts";
import { mentions, personEntity } from "./names.ts";
import { searchNotes } from "./notes/search.ts";
import { alone, type Memory, type Viewer } from "./types.ts";

const TOKENS = 500;
const CANDIDATES = 20;
const MOST_NOTES = 5;
const MOST_DOUBTS = 2;

/** Questions about what has gone stale, and so was left out. */
interface Doubts {
  doubts: string[];
}

interface Request {
  text: string;
  /** What the text plainly uses as names. A note that has one bears on it, though no entity is known by that name. */
  names: string[];
}

/** A teammate's own settings, by predicate. They are applied wherever that person asks, and never quoted. */
export function settingsOf(memory: Memory, viewer: Viewer): Promise<Doubts & { values: Map<string, string> }> {
  const owner = { ...viewer, ...alone(viewer.person) };
  return guarded(memory, owner, { action: "settings", uses: ["work"] }, async (guard) => {
    const predicateOf = ({ fact }: Belief) => memory.vocabulary.predicates.get(fact.predicate);
    const facts = await guard.facts({ subject: [personEntity(viewer.person).id] });
    const settings = believe(guard, facts).filter((belief) => predicateOf(belief)?.setting);
    const fresh = settings.filter(({ isStale }) => !isStale).map(({ fact }) => fact);
    guard.disclose(fresh);
    const labels = settings.filter(({ isStale }) => isStale).map((belief) => predicateOf(belief)?.label);
    return {
      values: new Map(fresh.map(({ predicate, object }) => [predicate, object])),
      doubts: labels.map(
        (label) => `You told me your ${label} long ago, so I did not go by it. What is it now? Say “my ${label} is …”.`,
      ),
    };
  });
}

/**
 * What bears on a request, as sourced sentences that may reach a model. It makes no call over the network. What a
 * record said is left out: the run reads the record itself, and an old copy could only mislead it.
 */
export function recallFor(
  memory: Memory,
  viewer: Viewer,
  { text, names }: Request,
): Promise<Doubts & { sentences: string[] }> {
  return guarded(memory, viewer, { action: "recall", uses: ["work", "model"] }, async (guard) => {
    const entities = await entitiesIn(guard, text);
    const inThread = await guard.facts({ thread: viewer.thread ? [viewer.thread] : [] });
    const subjects = [...entities, ...inThread.map(({ subject }) => subject)];
    const beliefs = believe(guard, await factsAbout(guard, subjects)).filter(({ fact }) => {
      const { setting, perSpeaker, told } = memory.vocabulary.predicates.get(fact.predicate) ?? {};
      // A clicked choice reaches the run as its input.
      return fact.source.kind !== "record" && !setting && !(perSpeaker && !told);
    });
    const hits = await searchNotes(guard, text, { limit: CANDIDATES, isLocal: true, entities });
    const fresh = beliefs.filter(({ isStale }) => !isStale);
    const notes = hits.filter((hit) => isRelevant(hit) || names.some((name) => mentions(hit.note.text, name)));
    const { items } = handOver(
      guard,
      fresh,
      notes.slice(0, MOST_NOTES).map(({ note }) => note),
      TOKENS,
    );
    const stale = beliefs.filter(({ isStale }) => isStale).slice(0, MOST_DOUBTS);
    guard.disclose(stale.map(({ fact }) => fact));
    return {
      sentences: items.map(asLine),
      doubts: stale.map((belief) => {
        const line = asLine({ ...describeBelief(memory.vocabulary, belief), caveat: null });
        return `Is this still true? ${line}. I did not rely on it. Say it again with “remember that …”, or say “forget ${belief.fact.id}”.`;
      }),
    };
  });
}
