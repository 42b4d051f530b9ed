// Sends the requests through Slack to the app that `knack serve` runs, and judges what comes back.
import { AsyncLocalStorage } from "node:async_hooks";
import type { App } from "../../src/app/app.ts";
import type { Settings } from "../../src/app/settings.ts";
import { placeKey } from "../../src/base/task.ts";
import type { At } from "../../src/demo/slack/index.ts";
import { startOn, startStandIns } from "../../src/demo/stage.ts";
import { toText } from "../../src/method/render.ts";
import type { Run } from "../../src/store/run-records.ts";
import { messagesAt } from "../../src/work/outbox.ts";
import type { Expected, Request } from "./requests.ts";
import type { Workspace } from "./workspace.ts";

const [ASKER, CHANNEL] = ["U0MAYA", "C0SUPPORT"];

/** `missed` is a question, a refusal or a part of the answer, where more was possible. `wrong` is any other answer. */
export type Outcome = "right" | "missed" | "wrong" | "no model reply";
const WORST_FIRST: Outcome[] = ["no model reply", "wrong", "missed", "right"];

export interface Result {
  request: Request;
  outcome: Outcome;
  said: string;
  /** The most model calls for one of its messages that shipped methods alone answered. */
  modelCalls: number;
}

export interface Said {
  run: Run;
  text: string;
}

/** An answer counts as confident even if it is marked as unchecked, or says what it left out. */
export function judge(expected: Expected, said: Said[]): Outcome {
  const given = said.filter(({ run }) => run.status === "answered");
  const asked = said.flatMap(({ run }) => run.question ?? []);
  if (expected.kind === "answers") {
    const { tests, also } = expected;
    if (given.some(({ run, text }) => ![...tests, also].some((test) => test?.(run, text)))) return "wrong";
    const isWhole = tests.every((test) => given.some(({ run, text }) => test(run, text)));
    return isWhole && asked.length === 0 ? "right" : "missed";
  }
  if (given.length > 0) return "wrong";
  const isRight = {
    question: asked.length === 1 && asked[0]?.input === "customer" && asked[0].choices.length === 0,
    link: asked.length === 0 && said.some(({ text }) => expected.kind === "link" && text.includes(expected.url)),
    refusal: asked.length === 0 && said.length > 0,
  };
  return isRight[expected.kind] ? "right" : "missed";
}

interface Calls {
  made: number;
  failed: number;
}

/** Counts each thread's model calls as they are made, since reading a reply is part of no run. */
function watchModel({ knack: { model }, inbox }: App): Map<string, Calls> {
  const [threads, current] = [new Map<string, Calls>(), new AsyncLocalStorage<Calls>()];
  const { hear } = inbox;
  inbox.hear = (incoming) => {
    const calls = { made: 0, failed: 0 };
    threads.set(placeKey(incoming.place), calls);
    return current.run(calls, () => hear(incoming));
  };
  const counted = <Reply>(reply: Promise<Reply>): Promise<Reply> => {
    const calls = current.getStore() ?? { made: 0, failed: 0 };
    calls.made++;
    reply.catch(() => calls.failed++);
    return reply;
  };
  if (model) {
    const { ask, chooseTools } = model;
    model.ask = (question) => counted(ask(question));
    model.chooseTools = (question) => counted(chooseTools(question));
  }
  return threads;
}

/** All first messages go out together, and then all replies, so that a model can answer them in batches. */
export async function play(space: Workspace, requests: Request[], model: Settings["model"]): Promise<Result[]> {
  await using standIns = await startStandIns({ stripe: space.stripe, intercom: space.intercom });
  const env = { KNACK_TASKS_PER_HOUR: "100000" };
  await using running = await startOn(standIns, { env, settings: { model, modelReview: false } });
  const { slack } = standIns;
  const { store } = running.app.knack;
  for (const statement of space.told) {
    await slack.mention(ASKER, CHANNEL, `remember that ${statement}`);
    await store.queue.idle();
  }
  const calls = watchModel(running.app);
  const results = requests.map((request): Result => ({ request, outcome: "right", said: "", modelCalls: 0 }));
  const threads: At[] = [];
  const judged = new Set<string>();

  async function judgeTurn(result: Result, { channel, thread }: At, expected: Expected): Promise<void> {
    const place = { surface: "slack" as const, channel, thread };
    const messages = (await messagesAt(store, place)).filter(({ marker }) => !judged.has(marker));
    const said: Said[] = [];
    for (const { marker, message } of messages) {
      judged.add(marker);
      const text = toText(message.blocks);
      result.said += `${text}\n`;
      if (message.runId) said.push({ run: await store.runs.require(message.runId), text });
    }
    const { made = 0, failed = 0 } = calls.get(placeKey(place)) ?? {};
    const outcomes = [result.outcome, failed > 0 ? "no model reply" : judge(expected, said)];
    result.outcome = WORST_FIRST.find((outcome) => outcomes.includes(outcome)) ?? "missed";
    if (said.length > 0 && said.every(({ run }) => run.method && run.report))
      result.modelCalls = Math.max(result.modelCalls, made);
  }

  for (const turn of [0, 1]) {
    const due = results.flatMap((result, at) =>
      result.request.turns.slice(turn, turn + 1).map((one) => ({ ...one, result, at })),
    );
    for (const { text, at } of due)
      threads[at] = await slack.say({
        user: ASKER,
        channel: CHANNEL,
        thread: threads[at]?.thread,
        text: `@Knack ${text}`,
      });
    await store.queue.idle();
    for (const { result, at, expected } of due) await judgeTurn(result, threads[at] as At, expected);
  }
  return results;
}
