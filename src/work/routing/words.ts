import type { Known, Scorer } from "./known.ts";
import type { Wording } from "./parse-request.ts";
import type { TermKind } from "./terms.ts";

/** Of length 1. */
type Vector = ReadonlyMap<string, number>;

const KIND_WEIGHTS: Record<TermKind, number> = { content: 1, asking: 1, minor: 0.8, pair: 0.6 };
/** A few methods cannot show which words are common, so imagined ones make their number up to this. */
const FEWEST_METHODS = 30;
const IMAGINED_USE: Record<TermKind, number> = { content: 0.02, asking: 0.05, minor: 0.4, pair: 0.02 };
const IMAGINED_MINOR_PAIR = 0.2;
/** A word in every example matters more than a word in one, but not in proportion. */
const REPEAT_POWER = 0.75;
const MIX = { centre: 0.6, nearest: 0.2, coverage: 0.2 };

function toUnit(entries: [string, number][]): Vector {
  const length = Math.sqrt(entries.reduce((sum, [, weight]) => sum + weight ** 2, 0));
  return new Map(entries.map(([term, weight]) => [term, weight / length]));
}

function cosine(request: Vector, other: Vector): number {
  let sum = 0;
  for (const [term, weight] of request) sum += weight * (other.get(term) ?? 0);
  return sum;
}

/** The share of a request that is made of terms which `other` has at all. */
function coverage(request: Vector, other: Vector): number {
  let sum = 0;
  for (const [term, weight] of request) if (other.has(term)) sum += weight ** 2;
  return sum;
}

function memoize<Key extends object, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const made = new WeakMap<Key, Value>();
  return (key) => {
    const value = made.get(key) ?? make(key);
    made.set(key, value);
    return value;
  };
}

function countTerms(wordings: Wording[]): Map<string, { kind: TermKind; count: number }> {
  const counts = new Map<string, { kind: TermKind; count: number }>();
  for (const [term, kind] of wordings.flatMap(({ terms }) => [...terms])) {
    counts.set(term, { kind, count: (counts.get(term)?.count ?? 0) + 1 });
  }
  return counts;
}

/** Scores by shared words. A word weighs more the fewer of these methods use it. */
export function scoreByWords(methods: Known[]): Scorer {
  const users = new Map<string, number>();
  for (const term of methods.flatMap(({ terms }) => [...terms])) {
    users.set(term, (users.get(term) ?? 0) + 1);
  }
  const imagined = Math.max(0, FEWEST_METHODS - methods.length);
  function weigh(term: string, kind: TermKind): number {
    const use = kind === "pair" && term.includes("~") ? IMAGINED_MINOR_PAIR : IMAGINED_USE[kind];
    const share = ((users.get(term) ?? 0) + 2 + use * imagined) / (methods.length + imagined);
    return KIND_WEIGHTS[kind] * Math.log(1 + 1 / share);
  }
  const vectorOf = memoize(({ terms }: Wording) => toUnit([...terms].map(([term, kind]) => [term, weigh(term, kind)])));
  const centreOf = memoize(({ examples }: Known) =>
    toUnit(
      [...countTerms(examples)].map(([term, { kind, count }]) => [term, weigh(term, kind) * count ** REPEAT_POWER]),
    ),
  );

  return (wording, method) => {
    const request = vectorOf(wording);
    const fit = (centre: Vector, members: Vector[]): number =>
      MIX.centre * cosine(request, centre) +
      MIX.nearest * Math.max(0, ...members.map((member) => cosine(request, member))) +
      MIX.coverage * coverage(request, centre);
    return {
      examples: fit(centreOf(method), method.examples.map(vectorOf)),
      declines: method.declines.map(vectorOf).map((decline) => fit(decline, [decline])),
    };
  };
}
