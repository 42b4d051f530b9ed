// Plays a stream of tasks through the real app, with a simulated teammate.
import { Person, type Place, placeKey, TEAM } from "../../src/base/task.ts";
import { describeMessages } from "../../src/cli/command.ts";
import { FIRST_ATTEMPT, startOn, startStandIns, type WorkspaceData } from "../../src/demo/stage.ts";
import type { Arrival } from "../../src/inbox/types.ts";
import { loadEdition } from "../../src/library/methods.ts";
import type { Settings } from "../../src/app/settings.ts";
import type { Verdict } from "../../src/store/library-records.ts";
import type { Run } from "../../src/store/run-records.ts";
import { messagesAt } from "../../src/work/outbox.ts";
import { attemptMethod, latestOf } from "../../src/work/run-method.ts";
import type { Workplace } from "../../src/work/workplace.ts";
import { type BillingTask, correctionFor, isRight } from "./stream.ts";

const METHOD = "billing-support";
const CONFIRM_ONE_IN = 3;
const TEAMMATE = Person.parse({ id: "U0MAYA", name: "Maya Chen" });
const OWNER = Person.parse({ id: "U0OLIVE", name: "Olive Park", isAdmin: true });

export interface Point {
  /** Whether the first answer was right, before any correction or review. */
  isRight: boolean;
  calls: number;
  isCorrected: boolean;
}

export interface Played {
  points: Point[];
  /** Answers that the teammate confirmed, or corrected and saw put right. */
  confirmed: number;
  /** How often one of those was run again on a later version, and how many of them ever came out wrong. */
  reruns: number;
  broken: number;
  verdicts: Verdict[];
}

export interface Play {
  tasks: BillingTask[];
  data: WorkspaceData;
  /** With learning off, every task is a dry run and the teammate says nothing. */
  isLearning: boolean;
  settings: Pick<Settings, "model" | "modelReview">;
  tell(line: string): void;
}

/** On the stand-ins and against the generator's truth, so that it owes nothing to the gate's replay. Nothing is stored. */
async function isStillRight(knack: Workplace, task: BillingTask, { id, taskId, inputs }: Run): Promise<boolean> {
  const order = {
    id,
    inputs,
    task: await knack.store.tasks.require(taskId),
    edition: await loadEdition(knack.store, METHOD),
  };
  return isRight(task, (await attemptMethod(knack, order)).run);
}

export async function play({ tasks, data, isLearning, settings, tell }: Play): Promise<Played> {
  await using standIns = await startStandIns(data);
  // The clock stands still, so limits by the hour and the day would never lift.
  const env = {
    KNACK_METHODS_DIR: FIRST_ATTEMPT,
    KNACK_TASKS_PER_HOUR: "1000000",
    KNACK_MODEL_TOKENS_PER_DAY: "1000000000",
  };
  await using running = await startOn(standIns, { env, settings });
  const { knack, inbox } = running.app;
  const { store } = knack;
  const points: Point[] = [];
  const confirmed = new Map<BillingTask, Run>();
  const broken = new Set<BillingTask>();
  let reruns = 0;
  let { version } = await loadEdition(store, METHOD);

  const standingFor = async ({ id }: Run): Promise<Run> => latestOf(store, await store.runs.require(id));

  /** Waits for all that an action starts, and tries each new version on every answer that has been confirmed. */
  async function settle(action: Promise<unknown>): Promise<void> {
    await action;
    await store.queue.idle();
    const edition = await loadEdition(store, METHOD);
    if (edition.version.id === version.id) return;
    version = edition.version;
    tell(`  now v${edition.number} (${version.kind}): ${version.reason}`);
    for (const [task, run] of confirmed) {
      reruns++;
      if (!(await isStillRight(knack, task, run))) broken.add(task);
    }
  }

  async function correct(
    task: BillingTask,
    run: Run,
    arrival: (cause: string, from?: Person) => Arrival,
  ): Promise<boolean> {
    if (!run.report) return false;
    const text = correctionFor(task, run.report);
    tell(`  corrected: ${text}`);
    await settle(inbox.hear({ ...arrival("correct"), text, isAddressed: true }));
    for (const { id } of await store.observations.list({ run_id: run.id, state: "held" })) {
      tell("  Knack doubted the correction, and an owner agreed with it");
      await settle(inbox.press({ ...arrival("agree", OWNER), name: "agree", target: id }));
    }
    return true;
  }

  for (const [index, task] of tasks.entries()) {
    // Every id follows from these keys, which keeps the model's requests the same from run to run.
    const place: Place = { surface: "terminal", channel: "terminal", thread: `task-${index + 1}` };
    const arrival = (cause: string, from = TEAMMATE): Arrival => ({
      key: `${place.thread}:${cause}`,
      from,
      place,
      audience: TEAM,
    });
    await inbox.hear({ ...arrival("ask"), text: task.text, isAddressed: true, isDryRun: !isLearning });
    const [first] = await store.runs.list({ place: placeKey(place) });
    if (!first) throw new Error(`Task ${index + 1} started no run.`);
    const point = {
      isRight: isRight(task, first),
      calls: first.cost.toolCalls + first.cost.modelCalls,
      isCorrected: false,
    };
    points.push(point);
    if (!isLearning) continue;
    if (!point.isRight)
      tell(`Task ${index + 1} (${task.causes.join(", ")}): wrong (${[first.status, ...first.problems].join(": ")})`);

    // The teammate reads the thread once Knack's own review is over, which may have put the answer right.
    await settle(Promise.resolve());
    const seen = await standingFor(first);
    if (!isRight(task, seen)) {
      point.isCorrected = await correct(task, seen, arrival);
      const corrected = await standingFor(first);
      if (isRight(task, corrected) && !corrected.attributedTo) confirmed.set(task, corrected);
    } else if (index % CONFIRM_ONE_IN === 0) {
      await settle(inbox.press({ ...arrival("confirm"), name: "confirm", target: seen.id }));
      if ((await store.runs.require(seen.id)).standing !== "confirmed")
        throw new Error(`Task ${index + 1} could not be confirmed.`);
      confirmed.set(task, seen);
    }
    for (const { message } of point.isRight ? [] : await messagesAt(store, place))
      if (message.kind === "notice") tell(`  Knack: ${describeMessages([message]).replaceAll(/\s+/g, " ")}`);
  }
  const verdicts = (await store.verdicts.list({ method_id: METHOD })).filter(({ candidate }) => candidate.parentId);
  return { points, confirmed: confirmed.size, reruns, broken: broken.size, verdicts };
}
