// The commands that help to write a method folder.
import { randomUUID } from "node:crypto";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import type { Command } from "commander";
import { KnackError } from "../base/errors.ts";
import { shippedPath } from "../base/resources.ts";
import { TEAM } from "../base/task.ts";
import { anonymise } from "../check/disguise.ts";
import { confirmedCase } from "../learn/confirm.ts";
import type { Case } from "../method/checks.ts";
import { checkFiles, writeFiles } from "../method/files.ts";
import { loadFolder, METHOD_FILE, readFiles } from "../method/folder.ts";
import { profileFields } from "../method/profile.ts";
import { withSchemas } from "../method/schema.ts";
import { isMethodRun } from "../observe/record.ts";
import { standingOf } from "../work/standing.ts";
import type { Workplace } from "../work/workplace.ts";
import { type JsonOption, openInstalled, print, printing } from "./command.ts";

/** A file left over from before would become part of the method. */
export async function assertEmptyFolder(dir: string): Promise<void> {
  const present = await readdir(dir).catch((error: NodeJS.ErrnoException) =>
    error.code === "ENOENT" ? [] : [error.message],
  );
  if (present.some((name) => !name.startsWith(".")))
    throw new KnackError("refused", `${dir} is not an empty folder. Name a new one.`);
}

function assertName(name: string): void {
  const [issue] = profileFields.id.safeParse(name).error?.issues ?? [];
  if (issue) throw new KnackError("usage", `"${name}" cannot be a name. ${issue.message}, 63 at most.`);
}

async function start(id: string, chosenDir: string | undefined, options: JsonOption): Promise<void> {
  assertName(id);
  const dir = chosenDir ?? id;
  await assertEmptyFolder(dir);
  const starter = await readFiles(shippedPath("fixtures", "starter"));
  // Quoted, since YAML reads an id such as 2026 or null as something other than text.
  const definition = (starter[METHOD_FILE] ?? "").replace(/^id: .*$/m, `id: "${id}"`);
  const files = withSchemas({ ...starter, [METHOD_FILE]: definition });
  await writeFiles(dir, files);
  const next = `Edit ${join(dir, METHOD_FILE)}, then run "knack check ${dir}" and "knack propose ${dir} --approve".`;
  print(options, { id, dir, files: Object.keys(files) }, `Started ${id} in ${dir}.\n${next}`);
}

async function caseOf({ store, tools }: Workplace, runId: string, methodId: string, name: string): Promise<Case> {
  const refuse = (reason: string): KnackError => new KnackError("refused", reason);
  const run = await store.runs.get(runId);
  if (!run) throw refuse(`There is no run ${runId}.`);
  const refusal = (await standingOf(store, run)).whyNotConfirm;
  if (refusal || !isMethodRun(run)) throw refuse(refusal ?? "No method gave that answer.");
  if (run.method.id !== methodId) throw refuse(`That is a run of ${run.method.id}, and the folder holds ${methodId}.`);
  if (run.audience !== TEAM) throw refuse("That run was private, and a folder is for the whole team.");
  const { fixture } = (await store.fixtures.get(run.id)) ?? {};
  if (!fixture) throw refuse("That run's records have expired.");
  const { recipe } = await store.versions.require(run.method.versionId);
  return anonymise(
    { kind: "case", name, ...confirmedCase(run, recipe, fixture.reads), fixture },
    recipe,
    tools,
    randomUUID(),
  );
}

async function addCase(runId: string, dir: string, name: string, options: JsonOption): Promise<void> {
  assertName(name);
  const { profile, checks } = await loadFolder(dir);
  const present = await readFiles(dir);
  await using app = await openInstalled();
  const check = await caseOf(app.knack, runId, profile.id, name);
  const files = checkFiles(check, name);
  if (checks.some((other) => other.name === name) || Object.keys(files).some((path) => path in present))
    throw new KnackError("refused", `${dir} already has a check or a fixture called ${name}.`);
  await writeFiles(dir, withSchemas(files));
  const paths = Object.keys(files).map((path) => join(dir, path));
  const caution = "It expects what that run answered, so hold the figures against the records before you commit it.";
  print(options, { name, files: paths, expect: check.expect }, `Wrote ${paths.join(" and ")}.\n${caution}`);
}

export function addAuthoringCommands(methods: Command): void {
  printing(methods, "new <id> [dir]", "start a method folder, by default in ./ID").action(start);
  printing(
    methods,
    "add-case <run> <dir> <name>",
    "add a run that looks right to a folder, with personal details replaced",
  ).action(addCase);
}
