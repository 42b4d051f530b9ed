import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Command } from "commander";
import { KnackError } from "../base/errors.ts";
import { plural } from "../base/text.ts";
import { audit } from "../check/audit.ts";
import { describeRows, isFailing } from "../check/table.ts";
import { foldersIn, proposeFolder } from "../learn/folders.ts";
import { editionOf, labelOf, loadEdition } from "../library/methods.ts";
import { OPERATOR, OPERATOR_AS_OWNER } from "../library/scope.ts";
import { activeChecks, entryFor, withFixtures } from "../library/suite.ts";
import { loadFolder } from "../method/folder.ts";
import type { Row } from "../store/library-records.ts";
import { openBare, openInstalled, readSettings } from "./open.ts";
import { type JsonOption, print, printing } from "./output.ts";

export interface Checked {
  id: string;
  passed: boolean;
  rows: Row[];
}

const checked = (id: string, rows: Row[]): Checked => ({ id, passed: !rows.some(isFailing), rows });

/** A folder is checked alone, in a store of its own, so that it gives the same result on any machine. */
async function checkFolders(dir: string): Promise<Checked[]> {
  const folders = await foldersIn(dir);
  if (folders.length === 0) throw new KnackError("refused", `There is no method.yaml in ${dir}, or in its folders.`);
  await using resources = new AsyncDisposableStack();
  const dataDir = resources.adopt(await mkdtemp(join(tmpdir(), "knack-check-")), (made) =>
    rm(made, { recursive: true, force: true }),
  );
  const { knack } = resources.use(await openBare({ ...readSettings(), dataDir, databaseUrl: undefined }));
  const results: Checked[] = [];
  for (const folder of folders) {
    const { profile, recipe, checks } = await loadFolder(folder, knack.tools);
    const suite = checks.map((check) => entryFor(profile.id, check, knack.clock().toISOString()));
    results.push(checked(profile.id, await audit(knack, recipe, suite, [])));
  }
  return results;
}

async function checkLibrary(): Promise<Checked[]> {
  await using app = await openInstalled();
  const { store } = app.knack;
  const results: Checked[] = [];
  for (const method of (await store.methods.list()).filter(({ isRetired }) => !isRetired)) {
    const { id, scope } = method.profile;
    const suite = await withFixtures(store, await activeChecks(store, id));
    results.push(
      checked(id, await audit(app.knack, (await editionOf(store, method)).version.recipe, suite, scope.tools)),
    );
  }
  return results;
}

function describeChecked({ id, rows }: Checked): string {
  if (rows.length === 0) return `${id}: it has no cases, so there is nothing to replay.`;
  const failing = rows.filter(isFailing);
  const count = `${id}: ${rows.length - failing.length} of ${plural(rows.length, "row")} pass.`;
  return failing.length > 0 ? `${count}\n${describeRows(failing)}` : count;
}

async function check(dir: string | undefined, options: JsonOption): Promise<void> {
  const results = dir ? await checkFolders(dir) : await checkLibrary();
  print(options, results, results.map(describeChecked).join("\n"));
  if (results.some(({ passed }) => !passed)) process.exitCode = 1;
}

async function propose(dir: string, options: JsonOption & { approve?: boolean; reason: string }): Promise<void> {
  await using app = await openInstalled();
  const { knack } = app;
  const folder = await loadFolder(dir, knack.tools);
  const verdict = await proposeFolder(knack, folder, options.approve ? OPERATOR_AS_OWNER : OPERATOR, options.reason);
  await knack.store.queue.start({ withSchedules: false });
  await knack.store.queue.idle();

  const { id, state, reasons, rows, changedAnswers, hashes } = verdict;
  const edition = state === "promoted" ? await loadEdition(knack.store, folder.profile.id) : undefined;
  const outcome = edition
    ? `Promoted: ${labelOf(edition)} is the default.`
    : state === "waiting"
      ? `Not promoted yet: it needs an owner's approval. Run "knack approve ${id}".`
      : "Rejected: nothing changed.";
  const changed =
    changedAnswers.length > 0
      ? [`It answers differently in: ${changedAnswers.map(({ runId }) => runId).join(", ")}`]
      : [];
  const text = [describeRows(rows), "", outcome, ...reasons, ...changed].join("\n");
  print(
    options,
    { id, method: folder.profile.id, state, version: edition?.number ?? null, reasons, rows, changedAnswers, hashes },
    text,
  );
  if (!edition) process.exitCode = 1;
}

export function addCheckCommands(program: Command): void {
  printing(program, "check [dir]", "replay a folder's checks, or those of the whole library").action(check);
  printing(program, "propose <dir>", "send an edited folder through the gate")
    .option("--approve", "give an owner's approval")
    .option("--reason <text>", "why it changes", "An edited folder.")
    .action(propose);
}
