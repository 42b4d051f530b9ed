// Folders take the same gate as proposals: a person's edit, and a newer shipped method.
import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { KnackError, messageOf } from "../base/errors.ts";
import { hashOf } from "../base/json.ts";
import { type Person, TEAM } from "../base/task.ts";
import { submit } from "../check/gate.ts";
import { describeRows, isFailing } from "../check/table.ts";
import { offerRelease } from "../learn/upgrade.ts";
import { isOwner } from "../library/scope.ts";
import { upgradeLibrary } from "../library/upgrade.ts";
import { loadFolder, METHOD_FILE, type MethodFolder, readFiles } from "../method/folder.ts";
import type { Candidate, Method, Verdict } from "../store/library-records.ts";
import type { Workplace } from "../work/workplace.ts";

export function candidateFrom(
  { profile, recipe, checks }: MethodFolder,
  method: Method | undefined,
  change: Pick<Candidate, "kind" | "author" | "reason">,
): Candidate {
  const links = { parentId: method?.currentId ?? null, observationId: null, targetCheckId: null, shipped: null };
  return { ...change, ...links, methodId: profile.id, recipe, profile, checks, audience: TEAM };
}

/** An owner's own edit comes with their approval. */
export async function proposeFolder(
  knack: Workplace,
  folder: MethodFolder,
  by: Person,
  reason: string,
): Promise<Verdict> {
  const method = await knack.store.methods.get(folder.profile.id);
  const candidate = candidateFrom(folder, method, { kind: "edit", author: by.name, reason });
  return submit(knack, candidate, isOwner(method, by, knack.policy) ? by.id : null);
}

async function install(knack: Workplace, dir: string, methods: Method[]): Promise<string[]> {
  const hash = hashOf(await readFiles(dir));
  if (methods.some(({ shipped }) => shipped?.hash === hash)) return [];
  const folder = await loadFolder(dir, knack.tools);
  const { id } = folder.profile;
  const method = methods.find(({ profile }) => profile.id === id);
  // With a model, the lessons that an owner was asked to give up may be kept after all.
  const isOpen = ({ candidate, state }: Verdict): boolean =>
    (state === "waiting" || state === "relearning") &&
    candidate.parentId === method?.currentId &&
    !(knack.model && candidate.upgrade?.relearning === "no-model");
  const isSameOffer = (offer: Verdict): boolean =>
    offer.candidate.shipped?.hash === hash && (offer.state === "declined" || isOpen(offer));
  const verdict =
    (await knack.store.verdicts.list({ method_id: id })).findLast(isSameOffer) ??
    (await offerRelease(knack, { ...folder, hash }));
  if (verdict.state === "relearning")
    return [`${dir} is being taught the lessons that did not merge with it. Until then ${id} stays as it is.`];
  if (verdict.state === "waiting")
    return [`${dir} waits for an owner: knack approve ${verdict.id}. ${verdict.reasons.join(" ")}`];
  if (verdict.state !== "rejected") return [];
  return [`${dir} was not installed. ${verdict.reasons.join(" ")}\n${describeRows(verdict.rows.filter(isFailing))}`];
}

/** A directory of method folders, or one such folder. */
export async function foldersIn(dir: string): Promise<string[]> {
  const names = await readdir(dir).catch((error: unknown) => {
    throw new KnackError("usage", `Cannot read the methods in ${dir}: ${messageOf(error)}`, { cause: error });
  });
  if (names.includes(METHOD_FILE)) return [dir];
  const folders = names
    .filter((name) => !name.startsWith("."))
    .sort()
    .map((name) => join(dir, name));
  return folders.filter((folder) => [METHOD_FILE, "method.yml"].some((file) => existsSync(join(folder, file))));
}

/** Resolves to what could not be installed, and why. One broken folder leaves the others, and its own stored version, at work. */
export async function installMethods(knack: Workplace, dir: string): Promise<string[]> {
  await upgradeLibrary(knack.store);
  const methods = await knack.store.methods.list();
  const problems: string[] = [];
  for (const folder of await foldersIn(dir)) {
    const found = await install(knack, folder, methods).catch((error: unknown) => {
      if (error instanceof KnackError) return [error.message];
      throw error;
    });
    problems.push(...found);
  }
  return problems;
}
