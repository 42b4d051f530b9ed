import type { Block } from "../base/task.ts";
import { plural, shorten } from "../base/text.ts";
import { amountsOf } from "../method/report.ts";
import type { Run, TraceEntry } from "../store/run-records.ts";
import type { Store } from "../store/store.ts";

const MOST_CITES = 6;

function describeEntry({ step, kind, name, args, error, durationMs }: TraceEntry, about: string | undefined): string {
  const title = kind === "script" ? name : kind;
  const call = kind === "tool" ? `${name} ${shorten(JSON.stringify(args), 160)}` : title;
  return `${about?.trim() ?? step} [${call}, ${Math.round(durationMs)} ms]${error ? ` Failed: ${error}` : ""}`;
}

/** "How did you get that?": a run's steps, the fields behind each figure, and its sources. */
export async function explainRun(store: Store, run: Run): Promise<Block[]> {
  const trace = await store.traces.get(run.id);
  const recipe = run.method ? (await store.versions.require(run.method.versionId)).recipe : run.draft?.recipe;
  const steps = recipe?.steps ?? [];
  const { report, method, cost } = run;
  const by = method ? `${method.id} v${method.version}` : "no method";
  const findings = (report?.findings ?? []).map(({ key, cites }) => ({
    label: recipe?.findings?.[key]?.name ?? key,
    cites,
  }));
  const fields = [...(report ? amountsOf(report) : []), ...findings]
    .filter(({ cites }) => cites.length > 0)
    .map(
      ({ label, cites }) =>
        `${label}: ${cites.slice(0, MOST_CITES).join(", ")}${cites.length > MOST_CITES ? ` and ${cites.length - MOST_CITES} more` : ""}`,
    );
  const items = trace?.entries.map((entry) =>
    describeEntry(entry, steps.find(({ id }) => id === entry.step)?.about),
  ) ?? ["The trace has expired."];
  const blocks: Block[] = [
    {
      kind: "text",
      text: `${run.id} ran ${by}, with ${plural(cost.toolCalls, "look-up")} and ${plural(cost.modelCalls, "model call")}.`,
    },
    { kind: "list", title: "Steps", items },
    { kind: "list", title: "The fields behind the figures", items: fields },
    { kind: "links", title: "Sources", items: report?.sources.map(({ label, url }) => ({ label, url })) ?? [] },
  ];
  return blocks.filter((block) => !("items" in block) || block.items.length > 0);
}
