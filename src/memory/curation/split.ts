import { idFor } from "../../base/json.ts";
import type { Guard } from "../guard.ts";
import { isTeammate, mentions } from "../names.ts";
import { keywordsFor } from "../notes/add.ts";
import { headingOf, type Note } from "../records.ts";
import { sentencesOf, termsOf } from "../words.ts";
import { proposeChange } from "./changes.ts";

const FEWEST_TOPICS = 3;
const LEANS_BACK =
  /^(it|its|they|their|he|she|his|her|this|that|these|those|but|so|then|otherwise|however|unless|except)\b/i;

/** A sentence stays with the one before it if it shares a word with that topic, or points back to it. */
function topicsOf(text: string): string[] {
  const topics: string[] = [];
  for (const sentence of sentencesOf(text)) {
    const current = topics.at(-1);
    const continues =
      current && (LEANS_BACK.test(sentence) || !new Set(termsOf(current)).isDisjointFrom(new Set(termsOf(sentence))));
    if (continues) topics[topics.length - 1] = `${current} ${sentence}`;
    else topics.push(sentence);
  }
  return topics;
}

/** A split can part a sentence from what it depends on, so it waits for a person. Documents are split as they come in. */
export async function proposeSplit(guard: Guard, note: Note): Promise<void> {
  const topics = note.source.document === null ? topicsOf(note.text) : [];
  if (topics.length < FEWEST_TOPICS) return;
  const ids = topics.map((_, at) => idFor("note", note.id, at));
  const parts = topics.map((text, at): Note => ({
    ...note,
    id: ids[at] ?? "",
    state: "held",
    text,
    context: headingOf(note),
    history: [],
    keywords: keywordsFor(text),
    entities: note.entities.filter((entity) => isTeammate(entity) || mentions(text, entity.name)),
    before: ids.slice(Math.max(0, at - 1), at),
    after: ids.slice(at + 1, at + 2),
    links: [],
    embedding: null,
    isTended: false,
  }));
  if (await proposeChange(guard, { kind: "split", retires: [note], activates: parts })) await guard.add(parts);
}
