import { KnackError } from "../base/errors.ts";
import { canonical } from "../base/json.ts";
import { type Block, strongBlock } from "../base/task.ts";
import { layOutReport } from "../method/render.ts";
import { haveSameFigures, Report } from "../method/report.ts";
import type { OutboxEntry, Run, Write } from "../store/run-records.ts";
import { targetOf } from "./expectations.ts";
import { predecessorsOf, recipeBehind } from "./run-method.ts";
import type { Standing } from "./standing.ts";
import type { Workplace } from "./workplace.ts";

export interface PlannedWrite {
  marker: string;
  write: Write;
  isNote: boolean;
  /** A taught write, whose click no owner has lifted. */
  needsClick: boolean;
  /** Undefined until it is first tried. */
  entry: OutboxEntry | undefined;
  /** The newest run among those replaced whose write went, or may have gone, to the same target. */
  earlier: Run | undefined;
  /** Whether a later note took that one back. */
  isRetracted: boolean;
}

const sameTarget = (a: Write, b: Write): boolean => canonical(targetOf(a)) === canonical(targetOf(b));
const markerFor = (run: Run, write: Write, index: number): string => `${run.id}/${write.step}-${index}`;

const retractionMarker = (run: Run, write: Write): string => `${run.id}/${write.step}-retracted`;

async function triedWrites({ store }: Workplace, run: Run): Promise<Map<string, OutboxEntry>> {
  return store.outbox.getMany(run.writes.map((write, index) => markerFor(run, write, index)));
}

/** What the replaced runs wrote, newest first. A failed write counts, since its reply may only have been lost. */
async function earlierWrites(knack: Workplace, run: Run): Promise<{ by: Run; write: Write }[]> {
  const found = [];
  for (const by of await predecessorsOf(knack.store, run)) {
    for (const { content } of (await triedWrites(knack, by)).values())
      if (content.kind === "write") found.push({ by, write: content.write });
  }
  return found;
}

export async function plannedWrites(knack: Workplace, run: Run): Promise<PlannedWrite[]> {
  const [tried, earlier] = await Promise.all([triedWrites(knack, run), earlierWrites(knack, run)]);
  const retracted = await knack.store.outbox.getMany(earlier.map(({ by, write }) => retractionMarker(by, write)));
  const earlierTo = (write: Write): Pick<PlannedWrite, "earlier" | "isRetracted"> => {
    const found = earlier.find((other) => sameTarget(other.write, write));
    return { earlier: found?.by, isRetracted: !!found && retracted.has(retractionMarker(found.by, found.write)) };
  };
  const method = run.method && run.writes.length > 0 ? await knack.store.methods.get(run.method.id) : undefined;
  return run.writes.map((write, index) => ({
    marker: markerFor(run, write, index),
    write,
    isNote: knack.tools.get(write.tool)?.isNote ?? false,
    needsClick: method?.clickFor?.includes(write.tool) ?? false,
    entry: tried.get(markerFor(run, write, index)),
    ...earlierTo(write),
  }));
}

/** An earlier note with these very figures needs no correcting one. */
export function isAlreadyNoted({ earlier, isNote, isRetracted }: PlannedWrite, { report }: Run): boolean {
  return isNote && !isRetracted && !!earlier?.report && !!report && haveSameFigures(earlier.report, report);
}

/** Whether it goes out with no click. A correction never repeats a write other than a note. */
export function isDue(planned: PlannedWrite, run: Run): boolean {
  if (!planned.isNote) return run.method !== null && run.supersedes === null;
  return planned.earlier ? !isAlreadyNoted(planned, run) : run.wantsNote;
}

async function noteLayout(
  knack: Workplace,
  run: Run,
  { warning }: Standing,
  corrects: Run | undefined,
): Promise<(report: Report) => Block[]> {
  const recipe = await recipeBehind(knack.store, run);
  const headings = [corrects && `Correction: this replaces Knack's earlier note (${corrects.id}).`, warning];
  const by = run.method ? `${run.method.id} v${run.method.version}` : "Knack";
  return (report) => [
    ...headings.flatMap((heading) => (heading ? [strongBlock(heading)] : [])),
    ...layOutReport(report, recipe),
    { kind: "footnote", text: `${by}, for ${run.asker.name}` },
  ];
}

async function send(
  knack: Workplace,
  run: Run,
  marker: string,
  write: Write,
  layOut: (report: Report) => Block[],
): Promise<void> {
  const tool = knack.tools.get(write.tool);
  if (tool?.effect !== "write") throw new KnackError("method", `There is no tool "${write.tool}" that writes.`);
  const task = await knack.store.tasks.require(run.taskId);
  await knack.outbox.write(marker, run, write, (delivery) => tool.run(write.args, { ...delivery, task, layOut }));
}

/** Stops at the first that fails, and leaves the cause in the outbox for the answer to tell. */
export async function sendWrites(
  knack: Workplace,
  run: Run,
  standing: Standing,
  writes: PlannedWrite[],
): Promise<void> {
  try {
    for (const { marker, write, earlier } of writes)
      await send(knack, run, marker, write, await noteLayout(knack, run, standing, earlier));
  } catch (error) {
    if (!(error instanceof KnackError)) throw error;
    knack.log.warn({ runId: run.id, fault: error.fault }, "write failed");
  }
}

/** Notes cannot be deleted, so one that went to the wrong customer is answered by another that takes it back. */
export async function retractStrayNotes(knack: Workplace, run: Run): Promise<void> {
  for (const { by, write } of await earlierWrites(knack, run)) {
    if (!knack.tools.get(write.tool)?.isNote || run.writes.some((kept) => sameTarget(kept, write))) continue;
    const report = Report.parse({ summary: `Please disregard Knack's earlier note (${by.id}). It was made in error.` });
    const retraction = { ...write, args: { ...write.args, report } };
    await send(knack, run, retractionMarker(by, write), retraction, layOutReport);
  }
}
