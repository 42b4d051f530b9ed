import { hashOf } from "../../src/base/json.ts";

export interface Dice {
  between(low: number, high: number): number;
  pick<T>(items: readonly T[]): T;
  /** True once in so many throws. */
  oneIn(throws: number): boolean;
  shuffle<T>(items: readonly T[]): T[];
}

/** The same seed gives the same throws on any machine. */
export function diceFor(...seed: (string | number)[]): Dice {
  let thrown = 0;
  const next = (): number => Number.parseInt(hashOf([seed, thrown++]).slice(0, 12), 16) / 16 ** 12;
  const between = (low: number, high: number): number => low + Math.floor(next() * (high - low + 1));
  return {
    between,
    pick: <T>(items: readonly T[]) => items[between(0, items.length - 1)] as T,
    oneIn: (throws) => between(1, throws) === 1,
    shuffle: (items) =>
      items
        .map((item) => ({ item, rank: next() }))
        .sort((a, b) => a.rank - b.rank)
        .map(({ item }) => item),
  };
}
