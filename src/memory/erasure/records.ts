import { isObject, type Json, toJson } from "../../base/json.ts";
import { type Audience, notice } from "../../base/task.ts";
import { applyToVerdict } from "../../library/change.ts";
import { isGuidance } from "../../library/states.ts";
import type { Candidate, Verdict } from "../../store/library-records.ts";
import type { Tables } from "../../store/store.ts";
import type { Table } from "../../store/table.ts";
import { SOURCE_MARK } from "../describe.ts";
import { isTeammate, shortName } from "../words.ts";
import type { Target } from "./target.ts";

export interface Sweep {
  redactor: Redactor;
  /** A teammate's own DM. It is undefined for a customer. */
  ownAudience: Audience | undefined;
  ownChannels: Set<string>;
  isDryRun: boolean;
  at: string;
}

interface LostCase {
  methodId: string;
  checkId: string;
  title: string;
}

export interface Swept {
  /** By table. */
  deleted: Record<string, number>;
  redacted: Record<string, number>;
  cases: LostCase[];
  /** Versions whose recipe names them. A recipe is immutable, so an owner has to replace it. */
  recipes: { methodId: string; versionId: string }[];
  /** Methods whose owners, scope or audience name them. Taking a name out could open one to others. */
  scopes: string[];
}

/** A customer's runs and fixtures are made of their records, and go whole. A teammate is only taken out of them. */
function isTheirs({ redactor, ownAudience }: Sweep, record: unknown, audience?: Audience): boolean {
  return ownAudience ? audience === ownAudience : redactor.identifies(record);
}

async function findTheirs(
  tables: Tables,
  sweep: Sweep,
): Promise<{ runs: Set<string>; fixtures: Set<string>; tasks: Set<string> }> {
  const [runs, fixtures, tasks] = [new Set<string>(), new Set<string>(), new Set<string>()];
  for await (const [id, trace] of tables.traces.scan()) if (isTheirs(sweep, trace)) runs.add(id);
  for await (const [id, { runId, fixture }] of tables.fixtures.scan()) {
    if (!isTheirs(sweep, fixture, fixture.audience)) continue;
    fixtures.add(id);
    if (runId) runs.add(runId);
  }
  for await (const [id, run] of tables.runs.scan()) {
    if (!runs.has(id) && !isTheirs(sweep, run, run.audience)) continue;
    runs.add(id);
    tasks.add(run.taskId);
  }
  return { runs, fixtures: fixtures.union(runs), tasks };
}

/** Takes someone out of every table of the loop. */
export async function sweepRecords(tables: Tables, sweep: Sweep): Promise<Swept> {
  const { redactor, ownAudience, ownChannels, isDryRun } = sweep;
  const swept: Swept = { deleted: {}, redacted: {}, cases: [], recipes: [], scopes: [] };
  const theirs = await findTheirs(tables, sweep);
  const [lostChecks, lostObservations, lostRequests] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const lostSubjects = new Set<string>();
  const overtaken: Verdict[] = [];
  const keptRules = new Set<string>();

  /** `rewrite` gives the record that is to stand, or undefined to delete it. */
  async function each<T, Column extends string>(
    name: keyof Tables,
    table: Table<T, Column>,
    rewrite: (record: T, id: string) => T | undefined,
  ): Promise<void> {
    for await (const [id, record] of table.scan()) {
      const next = rewrite(record, id);
      if (JSON.stringify(next) === JSON.stringify(record)) continue;
      const counts = next === undefined ? swept.deleted : swept.redacted;
      counts[name] = (counts[name] ?? 0) + 1;
      if (!isDryRun) await (next === undefined ? table.remove(id) : table.put(id, next));
    }
  }
  const unless = <T>(isGone: boolean, record: T): T | undefined => (isGone ? undefined : redactor.redact(record));

  await each("tasks", tables.tasks, (task, id) => {
    const isGone = theirs.tasks.has(id) || task.audience === ownAudience;
    if (isGone) lostRequests.add(task.text);
    return unless(isGone, task);
  });
  await each("runs", tables.runs, (run, id) => unless(theirs.runs.has(id), run));
  // Requests and answers that only named them have changed too, so the index of runs is built afresh.
  if (!isDryRun) await tables.runIndex.clear();
  await each("traces", tables.traces, (trace, id) => unless(theirs.runs.has(id), trace));
  await each("fixtures", tables.fixtures, (fixture, id) => unless(theirs.fixtures.has(id), fixture));
  await each("checks", tables.checks, (check, id) => {
    const { definition, methodId } = check;
    if (definition.kind === "invariant") {
      const title = redactor.redact(definition.title);
      return { ...redactor.redact(check), definition: { ...definition, title } };
    }
    const isOnTheirs = theirs.fixtures.has(definition.fixtureId ?? "");
    // A rule is about every customer, so it loses only its example. One from a teammate's own DM goes with the DM.
    if (definition.kind === "rule" && check.audience !== ownAudience) {
      keptRules.add(id);
      return redactor.redact(isOnTheirs ? { ...check, definition: { ...definition, fixtureId: undefined } } : check);
    }
    if (!isOnTheirs && definition.kind === "case") return redactor.redact(check);
    lostChecks.add(id);
    swept.cases.push({ methodId, checkId: id, title: definition.title });
    return undefined;
  });
  await each("observations", tables.observations, (observation, id) => {
    const isKeptLesson =
      observation.kind === "working" && (keptRules.has(observation.checkId ?? "") || isGuidance(observation));
    const isGone = (theirs.runs.has(observation.runId) && !isKeptLesson) || observation.audience === ownAudience;
    if (isGone) lostObservations.add(id);
    return unless(isGone, observation);
  });
  // A reason retells its observation, amounts and all.
  const privateReason = ({ audience, observationId }: Pick<Candidate, "audience" | "observationId">) =>
    audience === ownAudience || lostObservations.has(observationId ?? "") ? { reason: ERASED } : {};
  await each("versions", tables.versions, (version) => {
    const { recipe, methodId, id } = version;
    if (redactor.names(recipe)) swept.recipes.push({ methodId, versionId: id });
    return { ...redactor.redact(version), recipe, ...privateReason(version) };
  });
  // An upgrade names the cases that it would lose, by titles that hold their amounts.
  const withoutLost = (texts: string[]): string[] =>
    texts.filter((text) => !lostChecks.values().some((id) => text.includes(id)));
  // The row of a rule or an invariant ends in the title of the case that it was tried on.
  const isOnLostCase = (title: string): boolean => swept.cases.some((lost) => title.includes(`on: ${lost.title}`));
  await each("verdicts", tables.verdicts, (verdict) => {
    const { candidate, rows, changedAnswers, differences } = verdict;
    const { upgrade } = candidate;
    const isKept = (check: NonNullable<typeof candidate.checks>[number]): boolean =>
      check.kind === "invariant" || !check.fixture || !isTheirs(sweep, check, check.fixture.audience);
    const cleaned = {
      ...verdict,
      candidate: {
        ...candidate,
        checks: candidate.checks?.filter(isKept) ?? null,
        ...privateReason(candidate),
        ...(upgrade?.approved && { upgrade: { ...upgrade, approved: withoutLost(upgrade.approved) } }),
      },
      reasons: withoutLost(verdict.reasons),
      rows: rows.filter(
        ({ checkId, title }) => !lostChecks.has(checkId) && !theirs.runs.has(checkId) && !isOnLostCase(title),
      ),
      changedAnswers: changedAnswers.filter(({ runId }) => !theirs.runs.has(runId)),
      differences: differences && {
        ...differences,
        answers: differences.answers.filter(
          ({ fixtureId, runId }) => !lostChecks.has(fixtureId) && !theirs.runs.has(runId ?? ""),
        ),
      },
    };
    const redacted = redactor.redact(cleaned);
    // A recipe that became a version is reported with it. Any other is only a copy.
    if (verdict.state === "promoted") redacted.candidate.recipe = candidate.recipe;
    // What an owner would approve is no longer what was checked.
    if (verdict.state === "waiting" && JSON.stringify(redacted) !== JSON.stringify(verdict)) overtaken.push(redacted);
    if (privateReason(candidate).reason) lostSubjects.add(verdict.id);
    return redacted;
  });
  await each("history", tables.history, (entry) => {
    const { subjectId, audience, pending } = entry;
    const isLost =
      audience === ownAudience || [lostChecks, lostObservations, lostSubjects].some((ids) => ids.has(subjectId));
    const rest = { subject: ERASED, why: [], records: [], pending: pending && { effects: [] } };
    return redactor.redact(isLost ? { ...entry, ...rest } : { ...entry, why: withoutLost(entry.why) });
  });
  for (const verdict of isDryRun ? [] : overtaken) {
    const change = { tables, methodId: verdict.candidate.methodId, by: null, at: sweep.at };
    await applyToVerdict(change, verdict, "overtaken", ["Someone whom it named has been erased."]);
  }
  await each("methods", tables.methods, (method, id) => {
    if (redactor.identifies([method.profile, method.audience])) swept.scopes.push(id);
    const kept = (requests: string[]): string[] => redactor.redact(requests.filter((text) => !lostRequests.has(text)));
    const { examples, declines } = method.taughtRouting;
    return {
      ...method,
      taughtRouting: { ...method.taughtRouting, examples: kept(examples), declines: kept(declines) },
    };
  });
  // Such as their place among the digest's readers, and their sign-in to the console.
  await each("marks", tables.marks, (mark) => {
    const others = isObject(mark)
      ? Object.fromEntries(Object.entries(mark).filter(([key]) => !redactor.identifies(key)))
      : mark;
    return redactor.identifies(others) ? undefined : others;
  });
  await each("outbox", tables.outbox, (entry) => {
    const { content, place } = entry;
    const runId = content.kind === "write" ? content.runId : content.message.runId;
    const isGone = theirs.runs.has(runId ?? "") || (place.surface === "slack" && ownChannels.has(place.channel));
    if (content.kind === "write") return unless(isGone, entry);
    // A notice may quote a fact about them, which says too much even without the name.
    if (!isGone && !(content.message.kind === "notice" && redactor.names(content))) return redactor.redact(entry);
    // The marker stays, so that a job that is run again does not send the message again.
    return { ...redactor.redact(entry), content: { ...content, message: notice(`[${ERASED}]`) } };
  });
  return swept;
}

const ERASED = "erased";

interface Redactor {
  /** Whether a record holds one of their ids or addresses. */
  identifies(record: unknown): boolean;
  names(record: unknown): boolean;
  /** A copy with their names and ids replaced, in keys too. The same name always gives the same text. */
  redact<T>(record: T): T;
}

const START = String.raw`(?<![\p{L}\p{N}])`;
const END = String.raw`(?![\p{L}\p{N}])`;
const NEVER = "(?!)";

const oneOf = (texts: Iterable<string>): string =>
  [...texts]
    .sort((a, b) => b.length - a.length)
    .map((text) => RegExp.escape(text).replaceAll("\\x20", String.raw`\s+`))
    .join("|") || NEVER;

/** A status or a key, which a customer called "Open" or "Team" must not turn into nonsense. */
const isMachineWord = (value: string, [key = "", parent = ""]: string[]): boolean =>
  /^[a-z_.-]+$/.test(value) && !["text", "name", "object"].includes(key) && !["inputs", "args"].includes(parent);

export function createRedactor({ entity, names, ids }: Target): Redactor {
  const idPattern = new RegExp(`${START}(?:${oneOf(ids)})${END}`, "giu");
  // A teammate's first name alone could be a colleague's, so only a customer's short name counts.
  const short = isTeammate(entity) ? [] : [...names].map(shortName);
  const whole = oneOf(new Set([...names, ...short]));
  const namePattern = new RegExp(
    String.raw`(?<![\p{L}\p{N}_@./-])(?:${whole})(?![\p{L}\p{N}_@-]|\.\p{L})(?=( \p{L}+)?)`,
    "giu",
  );
  const fullNames = new Set([...names].filter((name) => /\s/.test(name)).map((name) => name.toLowerCase()));

  const withoutNames = (text: string): string =>
    text.replaceAll(namePattern, (name: string, next: string | undefined) => {
      // "Northwind EU" is someone else.
      const isAnother = !fullNames.has(name.toLowerCase()) && /^ \p{Lu}\p{L}/u.test(next ?? "");
      return isAnother ? name : `[${ERASED}]`;
    });
  const withoutIds = (text: string): string => text.replaceAll(idPattern, ERASED);

  function withoutThem(text: string): string {
    // A recalled fact about them says too much even without the name.
    const claim = text.slice(0, Math.max(0, text.search(SOURCE_MARK)));
    return withoutNames(withoutIds(claim)) === claim ? withoutNames(withoutIds(text)) : `[${ERASED}]`;
  }

  /** `keys` lead to the value, innermost first. */
  function walk(value: Json, keys: string[], hasNames: boolean): Json {
    if (typeof value === "string")
      return hasNames && !isMachineWord(value, keys) ? withoutThem(value) : withoutIds(value);
    if (Array.isArray(value)) return value.map((item) => walk(item, keys, hasNames));
    if (!isObject(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([name, item]) => [withoutIds(name), walk(item, [name, ...keys], hasNames)]),
    );
  }

  const changes = (record: unknown, hasNames: boolean): boolean =>
    JSON.stringify(walk(toJson(record), [], hasNames)) !== JSON.stringify(toJson(record));
  return {
    identifies: (record) => changes(record, false),
    names: (record) => changes(record, true),
    redact: <T>(record: T) => walk(toJson(record), [], true) as T,
  };
}
