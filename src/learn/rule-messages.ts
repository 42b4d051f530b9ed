// What people are told about a lesson's rule, and about a conflict between lessons.
import { type Action, type Block, strongBlock, textBlock, type Audience, mayShow } from "../base/task.ts";
import { isRule } from "../library/suite.ts";
import type { Observation, StoredCheck, Verdict } from "../store/library-records.ts";
import type { Tables } from "../store/store.ts";

export function whatIsNotChecked({ reading }: Observation): string[] {
  switch (reading?.proof) {
    case "untestable":
      return ["Not checked: no program can test this lesson, so I keep it as guidance."];
    case "never-failed":
      return ["Not checked yet: none of the answers that I have stored breaks it. I am watching new ones."];
    case "failed":
      return reading.untestable.map((demand) => `Not checked, since no program can test it: ${demand}`);
    default:
      return [];
  }
}

export function ruleNews(event: "rule-watches" | "rule-broken" | "met", lesson: Observation): string {
  const sentence = lesson.reading?.sentence ?? lesson.text;
  const openings = {
    "rule-watches": `I have kept the lesson: ${sentence}`,
    "rule-broken": `An answer has broken this lesson: ${sentence}\nThat shows that its check works, and I am looking for a revision that follows it.`,
    met: `${lesson.methodId} already follows the lesson: ${sentence}`,
  };
  const isChecked = event === "met" && lesson.reading?.proof === "failed";
  return [openings[event], ...(isChecked ? ["I now check it on every answer."] : []), ...whatIsNotChecked(lesson)].join(
    "\n",
  );
}

function quote(who: string | undefined, words: string, source: Audience, viewers: Audience[]): string {
  const mayHear = viewers.some((viewer) => mayShow(source, viewer));
  return mayHear ? `${who ?? "From the method's folder"}: "${words}"` : "Something that was said in private.";
}

function wordsOf({ definition, author, audience }: StoredCheck, viewers: Audience[]): string {
  return definition.kind === "rule"
    ? quote(definition.teacher, definition.words, audience, viewers)
    : quote(author?.name, definition.title, audience, viewers);
}

interface Conflict {
  verdict: Verdict;
  lesson: Observation;
  earlier: StoredCheck[];
}

export async function conflictOf(store: Tables, verdict: Verdict): Promise<Conflict | undefined> {
  const earlier = [...(await store.checks.getMany(verdict.conflicts ?? [])).values()];
  const lesson = await store.observations.get(verdict.candidate.observationId ?? "");
  return lesson && earlier.length > 0 ? { verdict, lesson, earlier } : undefined;
}

/** For a promoted verdict: each earlier check that its lesson replaced or narrowed. */
export async function whatGaveWay(store: Tables, verdict: Verdict, viewer: Audience): Promise<string[]> {
  return ((await conflictOf(store, verdict))?.earlier ?? []).map((check) =>
    verdict.retires.includes(check.id)
      ? `It replaces this. ${wordsOf(check, [viewer])}`
      : `It is an exception to this, which stands elsewhere. ${wordsOf(check, [viewer])}`,
  );
}

export function conflictBlocks({ lesson, earlier }: Conflict, viewers: Audience[]): Block[] {
  return [
    strongBlock(`A new lesson for ${lesson.methodId} cannot stand with an earlier one.`),
    { kind: "list", title: "New", items: [quote(lesson.by?.name, lesson.text, lesson.audience, viewers)] },
    { kind: "list", title: "Earlier", items: earlier.map((check) => wordsOf(check, viewers)) },
  ];
}

export function conflictActions({ verdict: { id: target, candidate }, earlier }: Conflict): Action[] {
  const mayNarrow = candidate.targetCheckId !== null && earlier.every(isRule);
  return [
    { name: "decline", target, label: "Keep the earlier one" },
    { name: "approve", target, label: "Keep the new one" },
    ...(mayNarrow ? [{ name: "narrow", target, label: "Make the new one an exception" }] : []),
  ];
}

/** What a lesson's thread is told while people choose between it and an earlier one. */
export async function conflictNotice(
  store: Tables,
  { id, methodId, audience }: Observation,
): Promise<Block[] | undefined> {
  const waiting = await store.verdicts.list({ method_id: methodId, state: "waiting" });
  const verdict = waiting.findLast(({ candidate }) => candidate.observationId === id);
  const conflict = verdict && (await conflictOf(store, verdict));
  if (!conflict) return undefined;
  const isAuthorKnown = conflict.earlier.every((check) => mayShow(check.audience, audience));
  const who = verdict.teacher ? (isAuthorKnown ? verdict.teacher.name : "its teacher") : "the owners";
  const next = `I have asked ${who} which is to stand (${verdict.id}). You can also reply with a narrower lesson, or withdraw this one.`;
  return [...conflictBlocks(conflict, [audience]), textBlock(next)];
}
