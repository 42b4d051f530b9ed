import type { Command } from "commander";
import { KnackError } from "../base/errors.ts";
import { isSlackId } from "../base/task.ts";
import { plural } from "../base/text.ts";
import type { Erasure } from "../memory/erasure/erase.ts";
import type { AuditEntry } from "../memory/records.ts";
import { toText } from "../method/render.ts";
import { columns, type JsonOption, printing, readCount } from "./command.ts";
import { addressed, type MemoryOptions, readScopes, withMemory } from "./memory-open.ts";

const counted = (counts: object): string =>
  Object.entries(counts)
    .map(([name, count]) => `${name} ${count}`)
    .join(", ") || "nothing";

function describeTrail(trail: AuditEntry[]): string {
  const rows = trail.map(({ at, personId, audience, action, disclosed, written, withheld, isRefused }) => [
    at.slice(0, 19).replace("T", " "),
    personId,
    audience,
    isRefused ? `${action} (refused)` : action,
    [
      disclosed.length > 0 && `read ${disclosed.join(" ")}`,
      written.length > 0 && `wrote ${written.join(" ")}`,
      withheld > 0 && `withheld ${withheld}`,
    ]
      .filter(Boolean)
      .join("; "),
  ]);
  return columns(rows) || "Nothing was read or written.";
}

function audit(runId: string | undefined, options: JsonOption & { limit: string }): Promise<void> {
  return withMemory(options, async ({ app: { memory }, api }) => {
    const limit = readCount("--limit", options.limit);
    const run = runId === undefined ? undefined : await memory.store.runs.get(runId);
    if (runId !== undefined && !run) throw new KnackError("refused", `There is no run ${runId}.`);
    const trail = await api.auditTrail(memory, { taskId: run?.taskId, limit });
    if (!run) return [{ trail }, describeTrail(trail)];

    const trace = await memory.store.traces.get(run.id);
    const recalled = trace && [
      ...new Set(trace.entries.flatMap(({ kind, result }) => (kind === "memory" ? result : []))),
    ];
    const timeZone = (await memory.store.fixtures.get(run.id))?.fixture.task.timeZone ?? null;
    const lines = [
      recalled
        ? `Recalled for ${run.id}:${recalled.length === 0 ? " nothing" : ""}`
        : `The trace of ${run.id} has expired.`,
      ...(recalled ?? []).map((sentence) => `  - ${String(sentence)}`),
      ...(timeZone ? [`Time zone: ${timeZone}`] : []),
      `Layout: ${run.asTable ? "tables" : "lists"}`,
    ];
    const value = { runId: run.id, recalled: recalled ?? null, timeZone, asTable: run.asTable, trail };
    return [value, `${lines.join("\n")}\n\n${describeTrail(trail)}`];
  });
}

function describeErasure(erasure: Erasure): string {
  const { name, isDryRun, deleted, redacted, cases, recipes, scopes, unfinishedJobs } = erasure;
  const unfinished =
    unfinishedJobs > 0
      ? [`Not searched: ${plural(unfinishedJobs, "unfinished job")}. Erase again once knack serve has caught up.`]
      : [];
  if (Object.keys({ ...deleted, ...redacted }).length + recipes.length + scopes.length === 0)
    return [`Nothing that is stored names ${name}.`, ...unfinished].join("\n");
  return [
    isDryRun ? `Erasing ${name} would do this. Add --yes to go ahead; it cannot be undone.` : `Erased ${name}.`,
    `Deleted: ${counted(deleted)}`,
    `Name and ids taken out of: ${counted(redacted)}`,
    `Cases that ${isDryRun ? "would go" : "went"} with them:${cases.length === 0 ? " none" : ""}`,
    ...cases.map(({ methodId, checkId, title }) => `  - ${methodId}: ${title} (${checkId})`),
    ...recipes.map(
      ({ methodId, versionId }) => `The recipe of ${methodId} (${versionId}) names them, and an owner has to edit it.`,
    ),
    ...scopes.map((methodId) => `The owners or scope of ${methodId} name them, and an owner has to change that.`),
    ...unfinished,
  ].join("\n");
}

function erase(words: string[], options: JsonOption & { yes?: boolean }): Promise<void> {
  return withMemory(options, async ({ app, api, viewer }) => {
    const order = { by: viewer.person, tools: app.knack.tools, isDryRun: !options.yes };
    const erasure = await api.erase(app.memory, words.join(" "), order);
    return [erasure, describeErasure(erasure)];
  });
}

function consent(personId: string, options: JsonOption & { grant?: string; withdraw?: string }): Promise<void> {
  return withMemory(options, async ({ app: { memory }, api, viewer }) => {
    if (!isSlackId(personId) && personId !== viewer.person.id)
      throw new KnackError("usage", "Give the person's Slack id, such as U024BE7LH, not their name.");
    const [granting, withdrawing] = [options.grant, options.withdraw].map((text) =>
      text === undefined ? [] : readScopes(text),
    );
    if (granting?.length) await api.setConsent(memory, viewer, { personId, change: "grant", scopes: granting });
    if (withdrawing?.length)
      await api.setConsent(memory, viewer, { personId, change: "withdraw", scopes: withdrawing });
    const granted = await api.grantedScopes(memory, personId);
    return [{ personId, granted }, `${personId} consents to: ${granted.join(", ") || "nothing"}`];
  });
}

function health(options: MemoryOptions): Promise<void> {
  return withMemory(options, async ({ app: { memory }, api, viewer }) => {
    const report = await api.health(memory, viewer);
    const { keyFile = null } = memory.store.database;
    const key = keyFile ? `the generated key in ${keyFile}` : "KNACK_ENCRYPTION_KEY";
    return [{ ...report, keyFile }, `${toText(api.healthBlocks(report))}\nEncrypted with ${key}.`];
  });
}

export function addMemoryCareCommands(memory: Command): void {
  addressed(memory, "health", "count what is redundant, contradictory, stale or unlinked").action(health);
  for (const [name, list, description] of [
    ["review", "reviewQueue", "list the changes that wait for a person"],
    ["changes", "recentChanges", "list the changes that can be undone"],
  ] as const) {
    addressed(memory, name, description).action((options: MemoryOptions) =>
      withMemory(options, async ({ app, api, viewer }) => {
        const items = await api[list](app.memory, viewer);
        return [items, items.length > 0 ? api.reviewBlocks(items) : "There is nothing to look at."];
      }),
    );
  }
  for (const decision of ["accept", "decline", "undo"] as const) {
    addressed(memory, `${decision} <change>`, `${decision} a change`).action((id: string, options: MemoryOptions) =>
      withMemory(options, async ({ app, api, viewer }) => [
        { id, decision },
        await api.decide(app.memory, viewer, id, decision),
      ]),
    );
  }
  printing(memory, "tidy", "reorganise now, as the server does every six hours").action((options: JsonOption) =>
    withMemory(options, async ({ app, api }) => {
      const done = await api.tidy(app.memory);
      return [done, counted(done)];
    }),
  );
  printing(memory, "reindex", "rebuild the search index from the notes").action((options: JsonOption) =>
    withMemory(options, async ({ app, api }) => {
      const notes = await api.reindex(app.memory);
      return [{ notes }, `Indexed ${plural(notes, "note")}.`];
    }),
  );
  printing(memory, "audit [run]", "show what a run was given from memory, or the latest reads and writes")
    .option("--limit <count>", "how many entries", "50")
    .action(audit);
  printing(memory, "consent <person>", "show or change a teammate's consent")
    .option("--grant <scopes>", "keep, work, share, model or all")
    .option("--withdraw <scopes>", "keep, work, share, model or all")
    .action(consent);
  printing(memory, "erase <who...>", "remove a person or a customer from everything that is stored")
    .option("--yes", "go ahead; without it, only show what would go")
    .action(erase);
}
