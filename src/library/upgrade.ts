// Store format 1 kept no history, and showed a lesson's waiting or declined revision only in its verdict.
import { TEAM } from "../base/task.ts";
import type { HistoryEntry, Observation, Verdict } from "../store/library-records.ts";
import type { Store, Tables } from "../store/store.ts";
import { queueFollowUps, record } from "./change.ts";
import { binds, UNMET } from "./states.ts";
import { keepButtons } from "./waiting.ts";

const MARK = "store-format-2";
/** Format 1 did not keep who made these decisions. */
const SOMEONE = { id: "", name: "A teammate" };
const LESSON_EVENTS: Partial<Record<Observation["state"], HistoryEntry["event"]>> = {
  open: "gave-up",
  withdrawn: "withdrawn",
  undone: "undone",
  declined: "revision-declined",
};
const VERDICT_EVENTS: Partial<Record<Verdict["state"], HistoryEntry["event"]>> = {
  promoted: "promoted",
  rejected: "rejected",
  waiting: "asked",
  declined: "declined",
  stale: "overtaken",
};

function upgraded(lesson: Observation, verdicts: Verdict[]): Observation {
  const own = verdicts.findLast(({ candidate }) => candidate.observationId === lesson.id);
  // A shortcut's check was known only to its verdict.
  const checkId = lesson.checkId ?? own?.candidate.targetCheckId ?? null;
  const wasPaused = lesson.state === "open" || (lesson.state === "dismissed" && !binds(lesson));
  const state = wasPaused && (own?.state === "waiting" || own?.state === "declined") ? own.state : lesson.state;
  return { ...lesson, checkId, state };
}

async function upgradeRecords(tables: Tables): Promise<void> {
  // The `knack migrate` of 0.1.0 left this column behind, so a thread could not find its answers.
  for (const table of [tables.tasks, tables.runs, tables.outbox]) await table.refill("place");
  const verdicts = await tables.verdicts.list();
  const past: Parameters<typeof record>[] = [];
  for (const old of await tables.observations.list()) {
    const lesson = upgraded(old, verdicts);
    const { id, methodId, kind, state, checkId, audience, by, createdAt: at } = lesson;
    await tables.observations.put(id, lesson);
    if (checkId && binds(lesson) && UNMET.includes(state))
      await tables.methods.update(methodId, (method) => ({ ...method, openChecks: [...method.openChecks, checkId] }));
    if (kind === "waste") continue;
    const entry = { subjectId: id, subject: lesson.text, audience, observationId: id };
    const change = { tables, methodId, at, by: by && { id: by.id, name: by.name } };
    // The author of a private correction has not been asked to share it yet.
    const effects = state === "held" && audience !== TEAM ? (["tell-thread"] as const) : [];
    past.push([change, { ...entry, event: state === "held" ? "contradicted" : "observed" }, [...effects]]);
    const event = LESSON_EVENTS[state];
    if (event)
      past.push([
        { ...change, by: state === "open" ? null : SOMEONE },
        { ...entry, event },
      ]);
  }
  for (const { id, state, candidate, reasons, createdAt: at } of verdicts) {
    const { methodId, author, reason, audience, observationId } = candidate;
    const event = VERDICT_EVENTS[state];
    const change = { tables, methodId, at, by: state === "declined" ? SOMEONE : null };
    const entry = { subjectId: id, subject: `${author}: ${reason}`, audience, observationId };
    if (event) past.push([change, { ...entry, event }, [], { why: reasons }]);
  }
  for (const entry of past.sort(([a], [b]) => a.at.localeCompare(b.at))) await record(...entry);
  for await (const [marker, { content }] of tables.outbox.scan())
    if (content.kind === "message" && ["approval", "lesson", "notice"].includes(content.message.kind))
      await keepButtons(tables, marker, content.message);
}

/** Runs once for a workspace, in one transaction. */
export async function upgradeLibrary(store: Store): Promise<void> {
  if (await store.marks.get(MARK)) return;
  await store.transaction(async (tables) => {
    if (await tables.marks.add(MARK, true)) await upgradeRecords(tables);
  });
  await queueFollowUps(store);
}
