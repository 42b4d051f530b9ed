// Teaches lessons in a row through the real app, then does tasks for customers who were in none of them.
// Usage: npm run bench -- lessons [--lessons N] [--tasks N] [--baseline N] [--seed N] [--record URL] [--recordings DIR]
import { parseArgs } from "node:util";
import { shippedPath } from "../src/base/resources.ts";
import { plural } from "../src/base/text.ts";
import { ChatRequest, purposeOf } from "../src/demo/model/recorded-model.ts";
import { atLeast, atMost, type Figure } from "./figure.ts";
import { chooseModel, tellUnused } from "./learning/model.ts";
import { BASELINE } from "./lessons/baseline.ts";
import { courseOf, LESSONS, MOST_TASKS } from "./lessons/course.ts";
import { play, type Played } from "./lessons/play.ts";
import { isRight, type Score } from "./lessons/score.ts";
import { noted, wholeNumber } from "./support/options.ts";

const CHARACTERS_A_TOKEN = 4;
/** Half of what release 0.1.0 sent: 25,000 to 32,000, and 96,000 less 59,000 for the method's own files. */
const MOST_CHARACTERS = { firstTurn: 12_500, turn: 16_000, revision: 18_500 };

const OPTIONS = {
  lessons: { type: "string", default: String(LESSONS.length) },
  tasks: { type: "string", default: String(MOST_TASKS) },
  baseline: { type: "string", default: "20" },
  seed: { type: "string", default: "1" },
  record: { type: "string" },
  recordings: { type: "string", default: shippedPath("fixtures", "lessons", "recordings") },
} as const;

const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);
const percentOf = (scores: Score[], test: (score: Score) => boolean): number =>
  scores.length === 0 ? 0 : (100 * scores.filter(test).length) / scores.length;

function charactersIn({ messages, tools }: ChatRequest): number {
  const texts = messages.map(
    ({ content, tool_calls }) => `${content ?? ""}${tool_calls ? JSON.stringify(tool_calls) : ""}`,
  );
  return texts.join("").length + (tools ? JSON.stringify(tools).length : 0);
}

const isFirst = ({ messages }: ChatRequest): boolean => messages.length === 2;

function sizeFigures(requests: ChatRequest[]): Figure[] {
  const made = (purpose: string): ChatRequest[] => requests.filter((request) => purposeOf(request) === purpose);
  const withoutFiles = (request: ChatRequest): number => {
    const files = /\n=== method\.yaml\n[^]*?(?=\n\n## )/.exec(request.messages[1].content ?? "")?.[0] ?? "";
    return charactersIn(request) - files.length;
  };
  const longest = (name: string, sizes: number[], most: number): Figure => {
    const figure = atMost(`Characters in the longest of ${sizes.length} ${name}`, Math.max(0, ...sizes), most);
    return { ...figure, met: figure.met && sizes.length > 0 };
  };
  const firstTries = made("revise_method").filter(isFirst);
  return [
    longest(
      "first turns of the agent loop",
      made("tools").filter(isFirst).map(charactersIn),
      MOST_CHARACTERS.firstTurn,
    ),
    longest("turns of the agent loop", made("tools").map(charactersIn), MOST_CHARACTERS.turn),
    longest(
      "requests for a revision, the method's files aside",
      firstTries.map(withoutFiles),
      MOST_CHARACTERS.revision,
    ),
  ];
}

function lessonFigures(count: number, played: Played): Figure[] {
  const { scores, unlearned, lost, toothless, decisions } = played;
  const bound = scores.filter(({ applying }) => applying.length > 0);
  return [
    noted(`Lessons played, of ${LESSONS.length}`, count),
    atLeast(
      `% of answers that follow every standing lesson that applies (one does to ${bound.length} of ${scores.length})`,
      percentOf(bound, ({ missed }) => missed.length === 0),
      100,
    ),
    atMost("Lessons not learned", unlearned.length, 0),
    atMost("Lessons applied where they do not belong", sum(scores.map(({ misplaced }) => misplaced.length)), 0),
    atMost("Lessons lost to a later one or to the upgrade", lost.length, 0),
    atMost("Withdrawn lessons still followed", sum(scores.map(({ stillFollowed }) => stillFollowed.length)), 0),
    atMost("Tasks that lost their answer", scores.filter(({ isSpoilt }) => isSpoilt).length, 0),
    atMost("Answers without the upgrade's change", played.withoutUpgrade, 0),
    atMost("Oracles that pass the answer before their lesson", toothless.length, 0),
    atMost(
      `Decisions asked of people (and ${decisions.conflictsAndCommitments} on conflicts and commitments)`,
      decisions.counted,
      Math.floor(count / 3),
    ),
    atMost(`Model calls on the ${plural(scores.length, "task")}`, played.modelCallsOnTasks, 0),
  ];
}

function baselineFigures({ baseline }: Played, requests: ChatRequest[]): Figure[] {
  const { asked = [], learning = [] } = Object.groupBy(requests, (request) =>
    purposeOf(request) === BASELINE ? "asked" : "learning",
  );
  const tokensIn = (some: ChatRequest[]): number => Math.round(sum(some.map(charactersIn)) / CHARACTERS_A_TOKEN);
  const among = `% right of ${plural(baseline.length, "task")}`;
  return [
    noted(
      `Baseline, every lesson in the prompt: ${among}`,
      percentOf(
        baseline.map(({ own }) => own),
        isRight,
      ),
    ),
    noted(
      `Knack: ${among}, the same ones`,
      percentOf(
        baseline.map(({ knack }) => knack),
        isRight,
      ),
    ),
    noted(
      `Baseline: prompt tokens for each task, at ${CHARACTERS_A_TOKEN} characters a token`,
      tokensIn(asked) / Math.max(1, asked.length),
    ),
    noted(`Knack: prompt tokens in all, over ${plural(learning.length, "call")} to learn`, tokensIn(learning)),
  ];
}

export default async function lessons(args: string[]): Promise<Figure[]> {
  const { values: options } = parseArgs({ args, options: OPTIONS });
  const count = wholeNumber("lessons", options.lessons, LESSONS.length);
  const [tasks, seed] = [wholeNumber("tasks", options.tasks, MOST_TASKS), wholeNumber("seed", options.seed)];
  const baselineTasks = options.baseline === "0" ? 0 : wholeNumber("baseline", options.baseline, MOST_TASKS);
  await using model = await chooseModel({ ...options, live: false, isCompressed: true });
  const { player } = model;
  const asked = (): typeof player.requests =>
    player.requests.filter(({ url }) => url.pathname.endsWith("/completions"));
  const played = await play({
    course: courseOf(LESSONS.slice(0, count), tasks, seed),
    model: model.settings,
    baselineTasks,
    tell: console.error,
    requests: () => asked().length,
  });

  const { unlearned, lost, toothless } = played;
  const named = { "Not learned": unlearned, Lost: lost, "Oracles that pass the answer before their lesson": toothless };
  for (const [what, names] of Object.entries(named))
    if (names.length > 0) console.error(`${what}: ${names.join("; ")}.`);
  const missing = options.record ? [] : player.missing();
  if (missing.length > 0) console.error(`Requests with no recorded reply: ${missing.join(", ")}.`);
  tellUnused(model);
  console.error(`Model: ${await model.describe()}. ${count} of ${LESSONS.length} lessons were played. Seed ${seed}.`);
  const requests = asked().map(({ body }) => ChatRequest.parse(JSON.parse(body)));
  return [
    ...lessonFigures(count, played),
    ...(baselineTasks > 0 ? baselineFigures(played, requests) : []),
    ...sizeFigures(requests),
    atMost("Requests with no recorded reply", missing.length, 0),
  ];
}
