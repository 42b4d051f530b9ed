// What people are told about a lesson's rule, and about a conflict between lessons.
import type { Action, Block } from "../base/message.ts";
import { type Audience, mayShow } from "../base/task.ts";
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
  return [openings[event], ...(isChecked ? ["I now check it on every answer."] : []), ...whatIsNotChecked(lesson)].join("\n");
}

function quote(who: string | undefined, words: string, source: Audience, viewer: Audience): string {
  return mayShow(source, viewer) ? `${who ?? "The method"}: "${words}"` : "Something that was said in private.";
}

function wordsOf({ definition, author, audience }: StoredCheck, viewer: Audience): string {
  return definition.kind === "rule"
    ? quote(definition.teacher, definition.words, audience, viewer)
    : quote(author?.name, definition.title, audience, viewer);
}

export async function conflictingChecks(store: Tables, { conflicts = [] }: Verdict): Promise<StoredCheck[]> {
  return [...(await store.checks.getMany(conflicts)).values()];
}

/** For a promoted verdict: each earlier check that its lesson replaced or narrowed. */
export async function whatGaveWay(store: Tables, verdict: Verdict, viewer: Audience): Promise<string[]> {
  return (await conflictingChecks(store, verdict)).map((check) =>
    verdict.retires.includes(check.id)
      ? `It replaces this. ${wordsOf(check, viewer)}`
      : `It is an exception to this, which stands elsewhere. ${wordsOf(check, viewer)}`,
  );
}

/** Both authors' words, and the choices between them. Undefined for a verdict with no conflict. */
export async function conflictQuestion(
  store: Tables,
  verdict: Verdict,
  viewer: Audience,
): Promise<{ blocks: Block[]; actions: Action[] } | undefined> {
  const earlier = await conflictingChecks(store, verdict);
  const lesson = await store.observations.get(verdict.candidate.observationId ?? "");
  if (earlier.length === 0 || !lesson) return undefined;
  const target = verdict.id;
  const blocks: Block[] = [
    { kind: "list", title: "The new lesson", items: [quote(lesson.by?.name, lesson.text, lesson.audience, viewer)] },
    { kind: "list", title: "What it cannot stand with", items: earlier.map((check) => wordsOf(check, viewer)) },
  ];
  const narrow = { name: "narrow", target, label: "Keep both, the new one as an exception" };
  const actions: Action[] = [
    { name: "decline", target, label: "Keep the earlier one" },
    { name: "approve", target, label: "Keep the new one" },
    ...(earlier.every(isRule) ? [narrow] : []),
  ];
  return { blocks, actions };
}
