import { stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import type { Command } from "commander";
import { KnackError } from "../base/errors.ts";
import { temporaryFolder } from "../base/resources.ts";
import { TEAM } from "../base/task.ts";
import { plural } from "../base/text.ts";
import { audit } from "../check/audit.ts";
import { differenceBlocks } from "../check/differences.ts";
import { describeRows, isFailing, rowFor } from "../check/table.ts";
import { type Edition, editionOf, labelOf, loadEdition } from "../library/methods.ts";
import { profileChangesOf } from "../library/promotion.ts";
import { OPERATOR, OPERATOR_AS_OWNER } from "../library/scope.ts";
import { activeChecks, entryFor, invariantsAmong, withFixtures } from "../library/suite.ts";
import { foldersIn, proposeFolder } from "../manage/folders.ts";
import { writeFiles } from "../method/files.ts";
import { loadFolder, type MethodFolder } from "../method/folder.ts";
import { toText } from "../method/render.ts";
import { scriptProblems } from "../sandbox/loading.ts";
import type { Method, Row, Verdict } from "../store/library-records.ts";
import type { Workplace } from "../work/workplace.ts";
import { type Checked, toJunit } from "./junit.ts";
import {
  type JsonOption,
  openBare,
  openInstalled,
  print,
  printing,
  readSettings,
  warn,
  withProgress,
} from "./command.ts";

interface CheckOptions extends JsonOption {
  /** A file, or true for standard output. */
  junit?: string | true;
}

function checked(id: string, rows: Row[], errors: string[] = []): Checked {
  return { id, passed: errors.length === 0 && !rows.some(isFailing), rows, errors };
}

/** The terminal is no part of the DM or private channel in which a lesson was given. */
function withoutPrivateRules(rows: Row[]): Row[] {
  return rows.map((row) => (row.aspect === "rule" ? rowFor(TEAM, row) : row));
}

/** A script that no case reaches would otherwise fail for the first time in front of a teammate. */
async function loadWithScripts({ tools, sandbox }: Workplace, dir: string): Promise<MethodFolder> {
  const folder = await loadFolder(dir, tools);
  const problems = await scriptProblems(sandbox, folder);
  if (problems.length > 0) throw new KnackError("method", problems.map((text) => join(dir, "/") + text).join("\n"));
  return folder;
}

async function checkFolder(knack: Workplace, dir: string): Promise<Checked> {
  try {
    const { profile, recipe, checks } = await loadWithScripts(knack, dir);
    const suite = checks.map((check) => entryFor(profile.id, check, knack.clock().toISOString()));
    return checked(profile.id, await audit(knack, recipe, suite, [], profile.customerDraft));
  } catch (error) {
    if (!(error instanceof KnackError) || error.fault !== "method") throw error;
    return checked(basename(resolve(dir)), [], error.message.split("\n"));
  }
}

/** A folder is checked alone, in a store of its own, so that it gives the same result on any machine. */
async function checkFolders(dir: string): Promise<Checked[]> {
  const folders = await foldersIn(dir);
  if (folders.length === 0) throw new KnackError("refused", `There is no method.yaml in ${dir}, or in its folders.`);
  await using resources = new AsyncDisposableStack();
  const dataDir = await temporaryFolder(resources, "knack-check-");
  const { knack } = resources.use(await openBare({ ...readSettings(), dataDir, databaseUrl: undefined }));
  const results: Checked[] = [];
  for (const [index, folder] of folders.entries()) {
    const doing = `Checking ${folder} (${index + 1} of ${folders.length})`;
    results.push(await withProgress(doing, () => checkFolder(knack, folder)));
  }
  return results;
}

async function checkMethod(knack: Workplace, method: Method): Promise<Checked> {
  const { store, sandbox } = knack;
  const { id, scope, customerDraft } = method.profile;
  const { recipe } = (await editionOf(store, method)).version;
  const active = await activeChecks(store, id);
  const errors = await scriptProblems(sandbox, { recipe, checks: invariantsAmong(active) });
  if (errors.length > 0) return checked(id, [], errors);
  const rows = await audit(knack, recipe, await withFixtures(store, active), scope.tools, customerDraft);
  return checked(id, withoutPrivateRules(rows));
}

async function checkLibrary(): Promise<Checked[]> {
  await using app = await openInstalled();
  const methods = (await app.knack.store.methods.list()).filter(({ isRetired }) => !isRetired);
  const results: Checked[] = [];
  for (const [index, method] of methods.entries()) {
    const doing = `Checking ${method.profile.id} (${index + 1} of ${methods.length})`;
    results.push(await withProgress(doing, () => checkMethod(app.knack, method)));
  }
  return results;
}

function describeChecked({ id, rows, errors }: Checked): string {
  if (errors.length > 0) return `${id}: it does not load.`;
  if (rows.length === 0) return `${id}: it loads, but has no cases, so there is nothing to replay.`;
  const others = rows.filter(({ after }) => after !== "pass");
  const count = `${id}: ${rows.length - others.length} of ${plural(rows.length, "row")} pass.`;
  return others.length > 0 ? `${count}\n${describeRows(others)}` : count;
}

async function check(dir: string | undefined, options: CheckOptions): Promise<void> {
  const { junit, json } = options;
  if (junit === true && json)
    throw new KnackError("usage", "--json and --junit would both print. Give --junit a file.");
  if (typeof junit === "string" && (await stat(junit).catch(() => undefined))?.isDirectory())
    throw new KnackError("usage", `--junit took the folder ${junit} for its file. Write: knack check ${junit} --junit`);

  const results = dir ? await checkFolders(dir) : await checkLibrary();
  for (const error of results.flatMap(({ errors }) => errors)) warn(error);
  print(options, results, junit === true ? toJunit(results) : results.map(describeChecked).join("\n"));
  if (typeof junit === "string") await writeFiles(dirname(junit), { [basename(junit)]: `${toJunit(results)}\n` });
  if (results.some(({ passed }) => !passed)) process.exitCode = 1;
}

function describeOutcome({ id, state }: Verdict, promoted: Edition | undefined): string {
  if (promoted) return `Promoted: ${labelOf(promoted)} is the default.`;
  if (state === "waiting") return `Not promoted yet: it needs an owner's approval. Run "knack approve ${id}".`;
  return "Rejected: nothing changed.";
}

async function propose(dir: string, options: JsonOption & { approve?: boolean; reason: string }): Promise<void> {
  await using app = await openInstalled();
  const { knack } = app;
  const folder = await loadFolder(dir, knack.tools);
  const verdict = await withProgress(`Replaying the checks of ${folder.profile.id}`, () =>
    proposeFolder(knack, folder, options.approve ? OPERATOR_AS_OWNER : OPERATOR, options.reason),
  );
  await knack.store.queue.start({ withSchedules: false });
  await knack.store.queue.idle();

  const { id, state, reasons, changedAnswers, differences, hashes } = verdict;
  const rows = withoutPrivateRules(verdict.rows);
  const edition = state === "promoted" ? await loadEdition(knack.store, folder.profile.id) : undefined;
  const outcome = describeOutcome(verdict, edition);
  const changed =
    changedAnswers.length > 0
      ? [`It answers differently in: ${changedAnswers.map(({ runId }) => runId).join(", ")}`]
      : [];
  const compared = differences ? ["", toText(differenceBlocks(differences, [TEAM]))] : [];
  const answers = differences?.answers.filter(({ audience }) => audience === TEAM);
  const text = [
    describeRows(rows),
    "",
    outcome,
    ...reasons,
    ...profileChangesOf(verdict),
    ...changed,
    ...compared,
  ].join("\n");
  print(
    options,
    {
      id,
      method: folder.profile.id,
      state,
      version: edition?.number ?? null,
      reasons,
      rows,
      changedAnswers,
      differences: differences ? { ...differences, answers } : null,
      hashes,
    },
    text,
  );
  if (!edition) process.exitCode = 1;
}

export function addCheckCommands(program: Command): void {
  printing(program, "check [dir]", "replay a folder's checks, or those of the whole library")
    .option("--junit [file]", "report in JUnit form, to a file or to standard output")
    .action(check);
  printing(program, "propose <dir>", "send an edited folder through the gate")
    .option("--approve", "give an owner's approval")
    .option("--reason <text>", "why it changes", "An edited folder.")
    .action(propose);
}
