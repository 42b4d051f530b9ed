import type { Command } from "commander";
import { KnackError } from "../base/errors.ts";
import { shorten } from "../base/text.ts";
import { toText } from "../method/render.ts";
import type { TraceEntry } from "../store/run-records.ts";
import { messageFor } from "../work/answer.ts";
import { explainRun } from "../work/explain.ts";
import { runAsJson } from "../work/standing.ts";
import { columns, type JsonOption, openInstalled, print, printing, readCount } from "./command.ts";

async function list(options: JsonOption & { limit: string; method?: string }): Promise<void> {
  const limit = readCount("--limit", options.limit);
  await using app = await openInstalled();
  const { store } = app.knack;
  const stored = await store.runs.list({ method_id: options.method }, { limit, newestFirst: true });
  const runs = await Promise.all(stored.map((run) => runAsJson(store, run)));
  const rows = runs.map(({ id, startedAt, method, trust, report, question, problems }) => [
    id,
    startedAt.slice(0, 16).replace("T", " "),
    method ? `${method.id} v${method.version}` : "-",
    trust.label,
    shorten((report?.summary ?? question?.text ?? problems.join(" ")).replaceAll("\n", " "), 80),
  ]);
  print(options, runs, columns(rows) || "There are no runs yet.");
}

function describeEntry({ step, kind, name, args, error, durationMs }: TraceEntry): string {
  const call = kind === "tool" ? `${name} ${shorten(JSON.stringify(args), 160)}` : kind === "script" ? name : kind;
  return `${step} [${call}, ${Math.round(durationMs)} ms]${error ? ` Failed: ${error}` : ""}`;
}

async function show(id: string, options: JsonOption): Promise<void> {
  await using app = await openInstalled();
  const { store } = app.knack;
  const run = await store.runs.get(id);
  if (!run) throw new KnackError("refused", `There is no run ${id}.`);
  const text = (await store.tasks.get(run.taskId))?.text;
  const how = (await explainRun(app.knack, run)).filter((block) => !("title" in block) || block.title !== "Sources");
  const trace = (await store.traces.get(id))?.entries ?? [];
  const json = await runAsJson(store, run);
  const parts = [
    `${run.asker.name}: ${text}`,
    toText((await messageFor(app.knack, run, json.trust)).blocks),
    toText(how),
    toText(trace.length > 0 ? [{ kind: "list", title: "Steps", items: trace.map(describeEntry) }] : []),
  ];
  print(options, { ...json, text, trace }, parts.join("\n\n"));
}

export function addRunCommands(program: Command): void {
  const runs = program.command("runs").description("inspect past runs");
  printing(runs, "list", "list runs, newest first")
    .option("--limit <count>", "how many", "20")
    .option("--method <id>", "only this method's")
    .action(list);
  printing(runs, "show <run>", "show a run's answer and trace").action(show);
}
