import { DAY_MS } from "../../base/clock.ts";
import { KnackError } from "../../base/errors.ts";
import { distinctById } from "../../base/json.ts";
import type { Guard } from "../guard.ts";
import {
  fullName,
  isBareName,
  isSameEntity,
  isSameName,
  isTeammate,
  mentions,
  namedEntity,
  personEntity,
  possibleNames,
  shortName,
} from "../words.ts";
import type { Entity, Fact, Period } from "../records.ts";
import type { Vocabulary } from "../vocabulary.ts";

export function believe({ memory, viewer, now }: Guard, facts: Fact[], clocks?: Clocks): Belief[] {
  return beliefsFrom(facts, { vocabulary: memory.vocabulary, thread: viewer.thread, now }, clocks);
}

/** In any state, oldest first. */
export async function factsAbout(guard: Guard, entities: Entity[]): Promise<Fact[]> {
  const facts = await guard.facts({
    subject: entities.map(({ id }) => id),
    name: entities.map(({ name }) => shortName(name)),
  });
  return facts.filter(({ subject }) => entities.some((entity) => isSameEntity(entity, subject)));
}

/** Aliases are facts, so one that was given in a DM names nothing outside it. */
async function entitiesWhere(guard: Guard, names: string[], fits: (name: string) => boolean): Promise<Entity[]> {
  const facts = (await guard.facts({ name: names, alias: names })).filter(({ state }) => state === "active");
  const aliases = facts.filter((fact) => fact.isAlias && fits(fact.object));
  const current = believe(guard, aliases).map(({ fact }) => fact);
  return distinctById([...facts.filter(({ subject }) => fits(subject.name)), ...current].map(({ subject }) => subject));
}

export function entitiesIn(guard: Guard, text: string): Promise<Entity[]> {
  return entitiesWhere(guard, possibleNames(text), (name) => mentions(text, name));
}

function entitiesCalled(guard: Guard, name: string): Promise<Entity[]> {
  return entitiesWhere(guard, [shortName(name)], (other) => isSameName(name, other));
}

async function entitiesStarting(guard: Guard, word: string): Promise<Entity[]> {
  const facts = await guard.facts({ first_word: [fullName(word)] });
  return distinctById(facts.filter(({ state }) => state === "active").map(({ subject }) => subject));
}

/** The relations that point at a name: whose contact, company or owner it is. */
export async function relationsTo(guard: Guard, name: string, clocks: Clocks): Promise<Belief[]> {
  const pointsThere = ({ objectId, object }: Fact): boolean => objectId !== null && isSameName(object, name);
  const subjects = (await guard.facts({ alias: [shortName(name)] })).filter(pointsThere).map(({ subject }) => subject);
  return believe(guard, await factsAbout(guard, distinctById(subjects)), clocks).filter(({ fact }) =>
    pointsThere(fact),
  );
}

export function isSelf({ viewer: { person } }: Guard, name: string): boolean {
  return /^(i|me|my|myself)$/i.test(name) || [person.name, person.id].some((own) => fullName(own) === fullName(name));
}

/** Everything that a name could stand for. Right for showing, where each fact is labelled with its subject. */
export async function entitiesFor(guard: Guard, name: string): Promise<Entity[]> {
  if (isSelf(guard, name)) return [personEntity(guard.viewer.person)];
  const known = await entitiesCalled(guard, name);
  return known.some((entity) => !isBareName(entity)) ? known : [...known, ...(await entitiesStarting(guard, name))];
}

/** The one entity that a statement is about. It never guesses between two. */
export async function resolveEntity(guard: Guard, name: string): Promise<Entity> {
  if (isSelf(guard, name)) return personEntity(guard.viewer.person);
  const called = await entitiesCalled(guard, name);
  const known = called.length > 0 ? called : (await entitiesStarting(guard, name)).filter(isTeammate);
  const confirmed = known.filter((entity) => !isBareName(entity));
  const exact = known.filter((entity) => fullName(entity.name) === fullName(name));
  const candidates = [confirmed, exact, known].find((some) => some.length > 0) ?? [namedEntity(name)];
  const named = candidates.filter((entity) => exact.includes(entity));
  const [only, another] = named.length > 0 ? named : candidates;
  if (only && !another) return only;
  const names = candidates.map((entity) => entity.name).join(", ");
  throw new KnackError(
    "usage",
    `“${name}” could be any of: ${names}. Say it again with the full name, an id or an address.`,
  );
}

export const STALE_BELOW = 0.5;

/** A fact with the stretch of time for which it holds, which later facts may have cut short. */
export interface Belief {
  fact: Fact;
  during: Period;
  confidence: number;
  isStale: boolean;
  isOver: boolean;
}

export interface Clocks {
  /** When it was true. By default, the moment of `knownAt`. */
  during?: Period | undefined;
  /** What had been learned by then. By default, now. */
  knownAt?: string | undefined;
}

const startOf = ({ from }: Period): number => (from === null ? -Infinity : Date.parse(from));
const endOf = ({ to }: Period): number => (to === null ? Infinity : Date.parse(to));

export function overlaps(a: Period, b: Period): boolean {
  return startOf(a) < endOf(b) && startOf(b) < endOf(a);
}

export function covers(outer: Period, inner: Period): boolean {
  return startOf(outer) <= startOf(inner) && endOf(inner) <= endOf(outer);
}

export function instant(time: string): Period {
  return { from: time, to: new Date(Date.parse(time) + 1).toISOString() };
}

function without(period: Period, cut: Period): Period[] {
  if (!overlaps(period, cut)) return [period];
  return [
    ...(startOf(period) < startOf(cut) ? [{ from: period.from, to: cut.from }] : []),
    ...(endOf(cut) < endOf(period) ? [{ from: cut.to, to: period.to }] : []),
  ];
}

export function confidenceAt({ confidence, decayRate, confirmedAt }: Fact, time: string): number {
  return confidence * Math.exp((-decayRate * Math.max(0, Date.parse(time) - Date.parse(confirmedAt))) / DAY_MS);
}

export function hasSameValue(a: Fact, b: Fact): boolean {
  const objectOf = ({ objectId, object }: Fact) => ({ id: objectId ?? "", name: object });
  if (a.objectId && b.objectId) return isSameEntity(objectOf(a), objectOf(b));
  return a.object.toLowerCase() === b.object.toLowerCase();
}

/** Whether only one of the two can be recalled for any one moment. Nothing else lets one fact retire another. */
export function areRivals({ predicates }: Vocabulary, a: Fact, b: Fact): boolean {
  if (a.id === b.id || a.predicate !== b.predicate || !isSameEntity(a.subject, b.subject)) return false;
  const predicate = predicates.get(a.predicate);
  if (predicate?.perSpeaker && a.source.by?.id !== b.source.by?.id) return false;
  return predicate?.single === true || hasSameValue(a, b);
}

/**
 * Which of one viewer's facts, given oldest first, were true `during` a period, as known at `knownAt`.
 * A later rival hides an earlier one even where it
 * could not supersede it: a correction in a DM changes what is believed in that DM, and nowhere else.
 */
export function beliefsFrom(
  facts: Fact[],
  { vocabulary, thread, now }: { vocabulary: Vocabulary; thread: string | undefined; now: string },
  { knownAt = now, during = instant(knownAt) }: Clocks = {},
): Belief[] {
  const isInForce = ({ level, source, expiresAt }: Fact): boolean =>
    level !== "session" || (source.thread === thread && (expiresAt ?? "") > now);
  const known = facts.filter((fact) => fact.state === "active" && fact.learnedAt <= knownAt && isInForce(fact));
  return known.flatMap((fact, place) => {
    const cuts = [
      ...fact.supersededBy.filter(({ at }) => at <= knownAt).map((by) => by.during),
      ...known.flatMap((later, at) => (at > place && areRivals(vocabulary, fact, later) ? [later.valid] : [])),
    ];
    const periods = cuts.reduce((left, cut) => left.flatMap((period) => without(period, cut)), [fact.valid]);
    return periods
      .filter((period) => overlaps(period, during))
      .map((period) => {
        // A fact about a period that has ended cannot go out of date.
        const isOver = endOf(period) <= Date.parse(knownAt);
        const confidence = isOver ? fact.confidence : confidenceAt(fact, knownAt);
        return { fact, during: period, confidence, isOver, isStale: confidence < STALE_BELOW };
      });
  });
}
