import { describeIssues, KnackError } from "../../base/errors.ts";
import { hashOf, idFor } from "../../base/json.ts";
import { type Audience, mayShow, TEAM } from "../../base/task.ts";
import { daysAfter } from "../dates.ts";
import { alone, type Guard, guarded, type Memory, SYSTEM } from "../guard.ts";
import { type Entity, type Fact, type Level, type Period, Scope, type Source } from "../records.ts";
import { type Predicate, valueSchema, type Vocabulary } from "../vocabulary.ts";
import { namedEntity } from "../words.ts";
import { areRivals, believe, covers, factsAbout, hasSameValue, instant, overlaps } from "./read.ts";

const SESSION_DAYS = 1;
/** A model's reading that is less sure than this does not replace what is known. */
const SURE_ENOUGH = 0.7;

export interface Assertion {
  subject: Entity;
  predicate: string;
  object: string;
  objectId?: string | undefined;
  source: Source;
  level?: Level;
  confidence?: number;
  /** By default, from now on. */
  valid?: Period | undefined;
  tags?: string[] | undefined;
  consent?: Scope[] | undefined;
}

export interface Outcome {
  kind: "added" | "repeated" | "held";
  fact: Fact;
  /** The other values that it replaced or, if it is held, would replace. */
  rivals: Fact[];
}

function decayRateOf({ halfLifeDays }: Predicate): number {
  return halfLifeDays === null ? 0 : Math.LN2 / halfLifeDays;
}

function factFrom({ memory, viewer, policy, now }: Guard, assertion: Assertion): Fact {
  const { subject, source, valid = { from: now, to: null } } = assertion;
  const predicate = memory.vocabulary.predicates.get(assertion.predicate);
  if (!predicate) throw new KnackError("usage", `The vocabulary has no predicate "${assertion.predicate}".`);
  const value = valueSchema(predicate, new Date(now)).safeParse(assertion.object);
  if (!value.success)
    throw new KnackError("usage", `“${assertion.object}” is no ${predicate.label}: ${describeIssues(value.error)}.`);
  const level = assertion.level === "session" && viewer.thread ? "session" : predicate.level;
  // A setting follows its owner from place to place, so one from a private channel is kept with the person.
  const audience: Audience =
    predicate.setting && viewer.audience !== TEAM ? alone(viewer.person).audience : viewer.audience;
  const cause = [source.message ?? crypto.randomUUID(), subject.id, assertion.predicate, value.data, level];
  return {
    kind: "fact",
    id: idFor("fact", memory.store.database.cipher.blind(JSON.stringify([cause, assertion.valid]))),
    workspace: policy.workspace,
    audience,
    consent: assertion.consent ?? Scope.options,
    tags: assertion.tags ?? [],
    source,
    state: "active",
    learnedAt: now,
    subject,
    predicate: assertion.predicate,
    object: value.data,
    objectId: assertion.objectId ?? null,
    isAlias: predicate.names,
    level,
    confidence: assertion.confidence ?? 1,
    decayRate: decayRateOf(predicate),
    confirmedAt: now,
    valid,
    supersededBy: [],
    expiresAt: level === "session" ? daysAfter(now, SESSION_DAYS) : null,
  };
}

/** An open-ended period is cut where a known one starts or ends: "is on A" leaves "will be on B from March" standing. */
function fitBetween({ from, to }: Period, rivals: Fact[], now: string): Period {
  const starts = rivals.flatMap(({ valid }) =>
    valid.from && valid.from > now && valid.from > (from ?? "") ? [valid.from] : [],
  );
  const ends = rivals.flatMap(({ valid }) => (valid.to && to && valid.to < to ? [valid.to] : []));
  return { from: from ?? ends.sort().at(-1) ?? null, to: to ?? starts.sort()[0] ?? null };
}

/** Only if everyone who can read the old fact can read the new one, for as long. Otherwise it would vanish unexplained. */
function maySupersede(fact: Fact, old: Fact): boolean {
  const isAsOpen =
    fact.tags.every((tag) => old.tags.includes(tag)) && old.consent.every((one) => fact.consent.includes(one));
  const isAsLasting = fact.level !== "session" || (old.level === "session" && old.source.thread === fact.source.thread);
  return mayShow(fact.audience, old.audience) && isAsOpen && isAsLasting;
}

export async function supersede(guard: Guard, old: Fact, id: string, during: Period): Promise<void> {
  await guard.update(old, (latest) => ({
    ...latest,
    supersededBy: [...latest.supersededBy, { id, at: guard.now, during }],
  }));
}

/** Marks the earlier rivals, so that they stay replaced even when this fact is forgotten. */
export async function supersedeRivals(guard: Guard, fact: Fact): Promise<void> {
  for (const old of await factsAbout(guard, [fact.subject])) {
    if (old.id === fact.id) return;
    const isOver = old.supersededBy.some(({ during }) => covers(during, fact.valid));
    const isRival = old.state === "active" && areRivals(guard.memory.vocabulary, fact, old);
    if (isRival && !isOver && overlaps(old.valid, fact.valid) && maySupersede(fact, old))
      await supersede(guard, old, fact.id, fact.valid);
  }
}

export async function reconfirm(guard: Guard, fact: Fact, confidence: number = 1): Promise<void> {
  await guard.update(fact, (latest) => ({
    ...latest,
    confirmedAt: guard.now,
    confidence: Math.max(latest.confidence, confidence),
  }));
}

export async function assertFact(guard: Guard, assertion: Assertion): Promise<Outcome> {
  const { memory, now } = guard;
  let fact = factFrom(guard, assertion);
  const known = await factsAbout(guard, [fact.subject]);
  const redone = known.find(({ id }) => id === fact.id);
  if (redone) return { kind: redone.state === "held" ? "held" : "repeated", fact: redone, rivals: [] };

  const rivals = known.filter((old) => old.state === "active" && areRivals(memory.vocabulary, fact, old));
  const isEcho = (old: Fact): boolean =>
    hasSameValue(old, fact) && old.source.message !== fact.source.message && (old.expiresAt ?? "") > now;
  if (fact.level === "session" && rivals.some(isEcho)) fact = factFrom(guard, { ...assertion, level: "domain" });
  fact.valid = fitBetween(fact.valid, rivals, now);

  const beliefs = believe(guard, rivals, { during: assertion.valid ?? instant(now) });
  const same = beliefs.find(({ fact: old, during }) => {
    const isAsGood = maySupersede(old, fact) && maySupersede({ ...fact, level: old.level }, old);
    const isNowOnRecord = fact.source.kind === "record" && old.source.kind !== "record";
    return hasSameValue(old, fact) && covers(during, fact.valid) && isAsGood && !isNowOnRecord;
  });
  if (same) {
    await reconfirm(guard, same.fact, fact.confidence);
    return { kind: "repeated", fact: same.fact, rivals: [] };
  }

  const others = beliefs.filter((belief) => !hasSameValue(belief.fact, fact));
  const outweighs = ({ fact: old, isStale }: (typeof others)[number]): boolean =>
    !isStale && fact.source.kind !== "record" && (old.source.kind === "record" || fact.confidence < SURE_ENOUGH);
  if (others.some(outweighs)) fact.state = "held";
  await guard.add([fact]);
  if (fact.state === "active") await supersedeRivals(guard, fact);
  return { kind: fact.state === "held" ? "held" : "added", fact, rivals: others.map((belief) => belief.fact) };
}

const MARK = "memory-vocabulary";

/** A fact that no longer fits is parked as it is, and comes back with a vocabulary that it fits. */
function migrated(fact: Fact, { predicates }: Vocabulary): Fact {
  const [key, predicate] = [...predicates].find(([name, { was }]) => [name, ...was].includes(fact.predicate)) ?? [];
  const value = predicate && valueSchema(predicate, new Date(fact.learnedAt)).safeParse(fact.object).data;
  if (!key || !predicate || value === undefined) return fact.state === "active" ? { ...fact, state: "parked" } : fact;
  return {
    ...fact,
    state: fact.state === "parked" ? "active" : fact.state,
    predicate: key,
    object: value,
    objectId: fact.objectId ?? (predicate.type === "entity" ? namedEntity(value).id : null),
    isAlias: predicate.names,
    level: fact.level === "session" ? fact.level : predicate.level,
    decayRate: decayRateOf(predicate),
  };
}

/** Brings stored facts in line with the vocabulary, if that has changed. */
export async function migrateFacts(memory: Memory): Promise<void> {
  const hash = hashOf([...memory.vocabulary.predicates]);
  if ((await memory.store.marks.get(MARK)) === hash) return;
  await guarded(memory, SYSTEM, { action: "migrate" }, async (guard) => {
    let parked = 0;
    for await (const fact of guard.scan("fact")) {
      const next = migrated(fact, memory.vocabulary);
      if (next.state === "parked") parked++;
      if (hashOf(next) !== hashOf(fact)) await guard.update(fact, (latest) => migrated(latest, memory.vocabulary));
    }
    if (parked > 0) memory.log.warn({ parked }, "Some facts do not fit the memory vocabulary, and are parked");
  });
  await memory.store.marks.put(MARK, hash);
}
