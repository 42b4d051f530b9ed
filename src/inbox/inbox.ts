import { KnackError } from "../base/errors.ts";
import { idFor } from "../base/json.ts";
import { type Message, notice, type Place, placeKey, type Task } from "../base/task.ts";
import { politely } from "../observe/about-answer.ts";
import { isThanks } from "../observe/read-reply.ts";
import { handlePatiently } from "../learn/delay.ts";
import type { Run } from "../store/run-records.ts";
import { latestOf } from "../work/run-method.ts";
import { finishRun, runIdOf, takeTask } from "../work/take-task.ts";
import type { Workplace } from "../work/workplace.ts";
import { ACTIONS, receiptFor } from "./actions.ts";
import { requireRun, taskFrom } from "./arrivals.ts";
import { correctionForm, formProblems, submitForm } from "./form.ts";
import { asksHow } from "./help.ts";
import { hearReply, laterGroup, READ_LATER, readLater, runRepliedTo } from "./replies.ts";
import type { Arrival, Command, Inbox, Incoming, Press } from "./types.ts";

const NOTE = politely(
  "(?:add|leave|write|post|put) (?:(?:that|this|it) as )?(?:an? |the )?(?:internal |billing )*note(?: (?:on|to) (?:their|the) contact| in intercom)?",
);

/** "Add note" in words: people type it in Slack, and Intercom has no buttons. */
function asksForTheNote({ tools }: Workplace, { report, method, writes }: Run, text: string): boolean {
  // The button sends every waiting write, and asking for a note agrees to no other.
  return Boolean(report && method) && NOTE.test(text.trim()) && writes.every(({ tool }) => tools.get(tool)?.isNote);
}

/** Under a customer's question, "please" or "thanks" hands that question over. */
const isOnlyThanks = ({ text, earlier, links }: Task): boolean => earlier.length + links.length === 0 && isThanks(text);

/** A service's trouble is left to the job's retries. Any other known fault is something to tell the person. */
const isTellable = (error: unknown): error is KnackError =>
  error instanceof KnackError && error.name !== "ServiceError";

export function createInbox(knack: Workplace, commands: Command[]): Inbox {
  const { store, outbox } = knack;
  handlePatiently(knack, READ_LATER, { run: readLater, groupOf: async ({ runId }) => laterGroup(runId) });

  async function hear(incoming: Incoming): Promise<void> {
    const task = taskFrom(knack, incoming);
    const begun = await store.runs.get(runIdOf(task));
    if (begun) return void (await finishRun(knack, begun));
    const isForKnack = incoming.isAddressed || (asksHow(task.text) && !incoming.mentionsOthers);
    for (const command of isForKnack && !incoming.aboutRun ? commands : []) {
      const reply = await command(task);
      if (reply) return outbox.post(idFor("msg", task.id), task.place, reply);
    }
    const run = incoming.aboutRun
      ? await latestOf(store, await requireRun(knack, incoming.aboutRun, incoming))
      : await runRepliedTo(knack, task);
    if (run && incoming.isAddressed && asksForTheNote(knack, run, task.text)) {
      const said = await ACTIONS.write?.(knack, { ...incoming, name: "write", target: run.id });
      await outbox.post(idFor("msg", task.id), task.place, said ?? (await receiptFor(knack, run)));
    } else if (run) await hearReply(knack, task, run, incoming);
    else if (incoming.isAddressed && isOnlyThanks(task))
      await outbox.post(idFor("msg", task.id), task.place, notice("Glad to help."));
    else if (incoming.isAddressed) await takeTask(knack, task);
  }

  async function tellingFaults({ key, place }: Arrival, work: Promise<void>): Promise<void> {
    await work.catch((error: unknown) => {
      if (!isTellable(error)) throw error;
      return outbox.post(idFor("msg", key, "fault"), place, { ...notice(error.message), kind: "failure" });
    });
  }

  return {
    hear: (incoming) => tellingFaults(incoming, hear(incoming)),
    async knowsThread(place: Place): Promise<boolean> {
      return (await store.tasks.list({ place: placeKey(place) }, { limit: 1 })).length > 0;
    },
    async press(press: Press): Promise<Message | undefined> {
      try {
        const handle = Object.hasOwn(ACTIONS, press.name) ? ACTIONS[press.name] : undefined;
        if (!handle) throw new KnackError("refused", "I no longer know that button.");
        return (await handle(knack, press)) ?? undefined;
      } catch (error) {
        if (!isTellable(error)) throw error;
        return { ...notice(error.message), kind: "failure" };
      }
    },
    correctionForm: (runId, arrival) => correctionForm(knack, runId, arrival),
    formProblems: (runId, values) => formProblems(knack, runId, values),
    submitForm: (form) => tellingFaults(form, submitForm(knack, form)),
  };
}
