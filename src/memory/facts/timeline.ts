import { DAY_MS } from "../../base/clock.ts";
import { isSameEntity } from "../names.ts";
import type { Fact, Period } from "../records.ts";
import type { Vocabulary } from "../vocabulary.ts";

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
 * What one viewer's facts, given oldest first, say on the two clocks. A later rival hides an earlier one even where it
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
        // What is over cannot go out of date.
        const isOver = endOf(period) <= Date.parse(knownAt);
        const confidence = isOver ? fact.confidence : confidenceAt(fact, knownAt);
        return { fact, during: period, confidence, isOver, isStale: confidence < STALE_BELOW };
      });
  });
}
