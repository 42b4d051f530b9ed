import type { Command } from "commander";
import type { App } from "../app/app.ts";
import { KnackError } from "../base/errors.ts";
import { plural } from "../base/text.ts";
import { dateOf, historyOf } from "../library/history.ts";
import {
  type Edition,
  editionNumbered,
  editionOf,
  labelOf,
  loadEdition,
  numberOf,
  promotionOf,
  requireMethod,
  stateSuffix,
} from "../library/methods.ts";
import { storyOf, titleOf } from "../library/overview.ts";
import { profileChangesOf } from "../library/promotion.ts";
import { OPERATOR_AS_OWNER, type Visibility, visibilityOf } from "../library/scope.ts";
import { activeChecks } from "../library/suite.ts";
import { waitingFor } from "../library/waiting.ts";
import { exportFolder } from "../manage/export.ts";
import { diffRecipes, recipeFiles, writeFiles } from "../method/files.ts";
import { withSchemas } from "../method/schema.ts";
import type { Store } from "../store/store.ts";
import { columns, type JsonOption, openInstalled, print, printing, warn } from "./command.ts";
import { addAuthoringCommands, assertEmptyFolder } from "./new-method.ts";
import { addGovernCommands, pressAsOwner } from "./talk.ts";

function versionNumber(typed: string): number {
  if (!/^v?\d+$/.test(typed)) throw new KnackError("usage", `"${typed}" is not a version. Write 2 or v2.`);
  return Number(typed.replace("v", ""));
}

interface Summary {
  id: string;
  title: string;
  version: number;
  isProvisional: boolean;
  isRetired: boolean;
  checks: number;
}

async function summaryOf(store: Store, { method, number, isProvisional }: Edition): Promise<Summary> {
  const { id, title } = method.profile;
  return {
    id,
    title,
    version: number,
    isProvisional,
    isRetired: method.isRetired,
    checks: (await activeChecks(store, id)).length,
  };
}

async function list(options: JsonOption): Promise<void> {
  await using app = await openInstalled();
  const { store } = app.knack;
  const methods = await Promise.all(
    (await store.methods.list()).map(async (method) => summaryOf(store, await editionOf(store, method))),
  );
  const rows = methods.map(({ id, title, version, isProvisional, isRetired, checks }) => [
    id,
    `v${version}${stateSuffix({ isRetired, isProvisional })}`,
    plural(checks, "check"),
    title,
  ]);
  print(options, methods, columns(rows) || "There are no methods.");
}

const operatorsView = ({ knack, members }: App): Promise<Visibility> => visibilityOf(knack, members, OPERATOR_AS_OWNER);

async function waitingList(app: App): Promise<{ id: string; methodId: string; text: string }[]> {
  const items = await waitingFor(app.knack.store, await operatorsView(app));
  return items.map(({ id, methodId, words, why }) => ({ id, methodId, text: [words, ...why].join(" ") }));
}

async function listWaiting(options: JsonOption): Promise<void> {
  await using app = await openInstalled();
  const waiting = await waitingList(app);
  print(options, waiting, columns(waiting.map(({ id, methodId, text }) => [id, methodId, text])) || "Nothing waits.");
}

async function history(id: string, options: JsonOption): Promise<void> {
  await using app = await openInstalled();
  await requireMethod(app.knack.store, id);
  const lines = await historyOf(app.knack.store, await operatorsView(app), { method_id: id });
  const texts = lines.map(({ id: entryId, at, text, why, actions }) => {
    const reverse = actions.length > 0 ? [`To reverse it: knack methods restore-scope ${entryId}`] : [];
    return [`${dateOf(at)}  ${text}`, ...why, ...reverse].join("\n    ");
  });
  print(
    options,
    lines.map(({ actions: _actions, ...line }) => line),
    texts.join("\n"),
  );
}

async function show(id: string, options: JsonOption): Promise<void> {
  await using app = await openInstalled();
  const { store } = app.knack;
  const edition = await loadEdition(store, id);
  const { method, version } = edition;
  const visibility = await operatorsView(app);
  const versions = (await store.versions.list({ method_id: id })).map((one) => {
    const { id: versionId, parentId, kind, hash, createdAt } = one;
    const parent = parentId === null ? null : numberOf(method, parentId);
    return { version: numberOf(method, versionId), parent, kind, ...storyOf(visibility, one), hash, createdAt };
  });
  const checks = (await store.checks.list({ method_id: id }))
    .filter(({ state }) => state !== "proposed")
    .map((check) => ({
      id: check.id,
      kind: check.definition.kind,
      title: titleOf(visibility, check),
      origin: check.origin,
      state: check.state,
      isOpen: method.openChecks.includes(check.id),
    }));
  const waiting = (await waitingList(app)).filter(({ methodId }) => methodId === id);
  const parts = [
    `${labelOf(edition)}: ${method.profile.title}\n${method.profile.description}`,
    `Versions\n${columns(versions.map((one) => [`  v${one.version}`, one.kind, one.author, one.reason]))}`,
    `Checks\n${columns(checks.map((check) => [`  ${check.id}`, check.kind, check.isOpen ? "open" : check.state, check.title]))}`,
    ...(waiting.length > 0
      ? [`Waiting for an owner\n${columns(waiting.map((item) => [`  ${item.id}`, item.text]))}`]
      : []),
    recipeFiles(version.recipe)["method.yaml"]?.trimEnd(),
  ];
  print(
    options,
    {
      ...(await summaryOf(store, edition)),
      profile: method.profile,
      recipe: version.recipe,
      versions,
      checks,
      waiting,
    },
    parts.join("\n\n"),
  );
}

async function diff(id: string, from: string | undefined, to: string | undefined, options: JsonOption): Promise<void> {
  await using app = await openInstalled();
  const { store } = app.knack;
  const after = to ? await editionNumbered(store, id, versionNumber(to)) : await loadEdition(store, id);
  const { parentId } = after.version;
  const parent = parentId ? await loadEdition(store, id, parentId) : after;
  const before = from ? await editionNumbered(store, id, versionNumber(from)) : parent;
  const patch = diffRecipes(before.version.recipe, after.version.recipe);
  const verdict = before.version.id === parentId ? await promotionOf(store, after.version) : undefined;
  const settings = verdict ? profileChangesOf(verdict) : [];
  print(
    options,
    { id, from: before.number, to: after.number, diff: patch, settings },
    [...settings, patch].join("\n").trim() || "There is no difference to show.",
  );
}

async function exportTo(id: string, dir: string, options: JsonOption): Promise<void> {
  await assertEmptyFolder(dir);
  await using app = await openInstalled();
  const edition = await loadEdition(app.knack.store, id);
  const { files, withheld } = await exportFolder(app.knack, edition);
  await writeFiles(dir, withSchemas(files));
  if (withheld > 0) warn(`Left out ${plural(withheld, "private case")}.`);
  print(
    options,
    { id, version: edition.number, dir, files: Object.keys(files), withheld },
    `Wrote ${labelOf(edition)} to ${dir}.`,
  );
}

export function addMethodCommands(program: Command): Command {
  const methods = program.command("methods").description("inspect and govern the library");
  printing(methods, "list", "list the methods").action(list);
  printing(methods, "show <id>", "show a method's versions, checks and steps").action(show);
  printing(methods, "history <id>", "show who did what to a method, when and why").action(history);
  printing(program, "waiting", "list what waits for an owner's decision").action(listWaiting);
  printing(methods, "diff <id> [from] [to]", "compare two versions; by default the current one with its parent").action(
    diff,
  );
  printing(methods, "export <id> <dir>", "write a method as a folder, with personal details replaced").action(exportTo);
  addAuthoringCommands(methods);
  printing(methods, "rollback <id>", "restore the current version's parent").action(
    async (id: string, options: JsonOption) => {
      await using app = await openInstalled();
      await pressAsOwner(app, options, "undo", (await loadEdition(app.knack.store, id)).version.id);
    },
  );
  addGovernCommands(methods);
  return methods;
}
