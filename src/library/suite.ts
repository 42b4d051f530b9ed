import { KnackError } from "../base/errors.ts";
import { hashOf, idFor } from "../base/json.ts";
import { TEAM } from "../base/task.ts";
import type { Check, Expectations, Invariant } from "../method/checks.ts";
import type { Observation, StoredCheck } from "../store/library-records.ts";
import type { StoredFixture } from "../store/run-records.ts";
import type { Tables } from "../store/store.ts";

export interface SuiteEntry {
  check: StoredCheck;
  /** A case's records. */
  fixture: StoredFixture | undefined;
}

export async function activeChecks(store: Tables, methodId: string): Promise<StoredCheck[]> {
  return (await store.checks.list({ method_id: methodId })).filter(({ state }) => state === "active");
}

export async function activeInvariants(store: Tables, methodId: string): Promise<Invariant[]> {
  const checks = await store.checks.list({ method_id: methodId, kind: "invariant" });
  return invariantsAmong(checks.filter(({ state }) => state === "active"));
}

export function invariantsAmong(checks: StoredCheck[]): Invariant[] {
  return checks.flatMap(({ definition }) => (definition.kind === "invariant" ? [definition] : []));
}

export type StoredRule = StoredCheck & { definition: { kind: "rule" } };

export function isRule(check: StoredCheck): check is StoredRule {
  return check.definition.kind === "rule";
}

/** The rules that run on live answers: those that bind, and those that wait to be seen failing. */
export async function liveRules(store: Tables, methodId: string): Promise<StoredRule[]> {
  const checks = await store.checks.list({ method_id: methodId, kind: "rule" });
  return checks.filter(isRule).filter(({ state }) => state === "active" || state === "watching");
}

/** What a check expects of a run. A rule has only its scripts. */
export function expectationsIn({ definition }: StoredCheck): Expectations {
  return definition.kind === "rule" ? {} : definition.expect;
}

/** A check never changes under its id, so the ids are enough. */
export function suiteHash(checks: StoredCheck[]): string {
  return hashOf(checks.map(({ id }) => id).sort());
}

export function fixtureIdOf({ definition }: StoredCheck): string | undefined {
  return definition.kind === "invariant" ? undefined : definition.fixtureId;
}

export async function withFixtures(store: Tables, checks: StoredCheck[]): Promise<SuiteEntry[]> {
  const fixtures = await store.fixtures.getMany(checks.flatMap((check) => fixtureIdOf(check) ?? []));
  return checks.map((check) => ({ check, fixture: fixtures.get(fixtureIdOf(check) ?? "") }));
}

/** A check from a folder, as it would be stored. Its id follows from its content. */
export function entryFor(methodId: string, check: Check, createdAt: string): SuiteEntry {
  const id = idFor("chk", methodId, hashOf(check));
  const stored = {
    id,
    methodId,
    origin: "folder" as const,
    author: null,
    state: "active" as const,
    subjects: [],
    createdAt,
  };
  if (check.kind === "invariant")
    return { check: { ...stored, definition: check, audience: TEAM }, fixture: undefined };
  const { fixture, ...definition } = check;
  return {
    check: { ...stored, definition: { ...definition, fixtureId: id }, audience: fixture?.audience ?? TEAM },
    fixture: fixture && { id, runId: null, fixture },
  };
}

export function toCheck({ check: { definition }, fixture }: SuiteEntry): Check | undefined {
  if (definition.kind === "invariant") return definition;
  const { fixtureId: _fixtureId, ...rest } = definition;
  if (fixture) return { ...rest, fixture: fixture.fixture };
  return rest.kind === "rule" ? rest : undefined;
}

function disagree(a: Expectations, b: Expectations): boolean {
  const wanted = ({ figures, noOtherFigures }: Expectations, key: string): number | undefined =>
    figures?.[key] ?? (noOtherFigures ? 0 : undefined);
  const pairs = [
    ...Object.keys({ ...a.figures, ...b.figures }).map((key) => [wanted(a, key), wanted(b, key)]),
    ...Object.keys(a.findings ?? {}).map((key) => [a.findings?.[key], b.findings?.[key]]),
    [a.total, b.total],
    [a.unexplained, b.unexplained],
  ];
  return pairs.some(([first, second]) => first !== undefined && second !== undefined && first !== second);
}

/** The binding cases that want other figures or findings from the same records. */
export async function rivalsOf(store: Tables, check: StoredCheck): Promise<StoredCheck[]> {
  return (await activeChecks(store, check.methodId)).filter(
    (other) =>
      other.id !== check.id &&
      other.subjects.some((subject) => check.subjects.includes(subject)) &&
      disagree(expectationsIn(other), expectationsIn(check)),
  );
}

export async function requireLesson(store: Tables, id: string): Promise<Observation> {
  const lesson = await store.observations.get(id);
  if (!lesson)
    throw new KnackError("refused", `There is no lesson "${id}". \`knack lessons\` lists them, with their ids.`);
  return lesson;
}

/** The observation that left this check, if one did. */
export async function lessonBehind(
  store: Tables,
  { id, methodId, origin }: StoredCheck,
): Promise<Observation | undefined> {
  if (origin === "folder") return undefined;
  return (await store.observations.list({ method_id: methodId })).findLast(({ checkId }) => checkId === id);
}

/** A teammate's newer lesson replaces their own older one unasked, but only where it was read as saying so. */
export function replacesUnasked({ by, reading, narrows }: Observation, { id, author }: StoredCheck): boolean {
  // An owner who narrows a rule has decided already.
  if (narrows === id) return true;
  return author !== null && author.id === by?.id && reading?.contradicts.includes(id) === true;
}
