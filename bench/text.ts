import { type Pattern, patternsFor, TEXT_READERS, textOf, type TextReader } from "../test/support/text-readers.ts";
import { atMost, type Figure } from "./figure.ts";
import { diceFor } from "./support/dice.ts";
import { tell } from "./support/rounds.ts";

/** A Slack message holds 40,000 characters at most. */
const [SHORT, LONG] = [4000, 40_000];
const MOST_GROWTH = 13;
const MIXED_PATTERNS = 30;
/** One rough timing of every pattern, on shorter texts, finds those that are worth timing well. */
const ROUGH_SHARE = 0.25;
const TIMED_WELL = 3;
const ROUNDS = 9;
/** A miss is timed further, since other programs may have disturbed every round so far. */
const MOST_ROUNDS = 60;
const SHORTEST_ROUND_MS = 2;
/** Below this, a rough timing is noise. */
const ROUGH_FLOOR_MS = 0.05;

async function msEach(reader: TextReader, text: string, times: number = 1): Promise<number> {
  const started = performance.now();
  for (let count = 0; count < times; count++) await reader.read(text);
  return (performance.now() - started) / times;
}

/** Each round reads as many characters at either length, and the quickest round counts, as the least disturbed. */
async function timeWell(reader: TextReader, pattern: Pattern): Promise<{ growth: number; longMs: number }> {
  const [short, long] = [textOf(pattern, SHORT), textOf(pattern, LONG)];
  const times = Math.ceil(SHORTEST_ROUND_MS / Math.max(await msEach(reader, long), ROUGH_FLOOR_MS));
  let [shortMs, longMs] = [Infinity, Infinity];
  for (let round = 0; round < ROUNDS || (round < MOST_ROUNDS && longMs / shortMs > MOST_GROWTH); round++) {
    shortMs = Math.min(shortMs, await msEach(reader, short, times * 10));
    longMs = Math.min(longMs, await msEach(reader, long, times));
  }
  return { growth: longMs / shortMs, longMs };
}

async function measure(name: string, reader: TextReader, seed: string): Promise<{ growth: number; longMs: number }> {
  const rough = [];
  for (const pattern of patternsFor(reader, diceFor(seed, name), MIXED_PATTERNS)) {
    const shortMs = await msEach(reader, textOf(pattern, SHORT * ROUGH_SHARE));
    const longMs = await msEach(reader, textOf(pattern, LONG * ROUGH_SHARE));
    rough.push({ pattern, longMs, growth: longMs / Math.max(shortMs, ROUGH_FLOOR_MS) });
  }
  const suspects = new Set([
    ...rough.toSorted((a, b) => b.growth - a.growth).slice(0, TIMED_WELL),
    ...rough.toSorted((a, b) => b.longMs - a.longMs).slice(0, TIMED_WELL),
  ]);
  const timed = [];
  for (const { pattern } of suspects) timed.push({ pattern, ...(await timeWell(reader, pattern)) });
  const [steepest] = timed.toSorted((a, b) => b.growth - a.growth);
  const [slowest] = timed.toSorted((a, b) => b.longMs - a.longMs);
  const shown = ({ pattern }: { pattern: Pattern }): string => JSON.stringify(Object.values(pattern));
  tell(
    `${name}: grows ${steepest.growth.toFixed(1)} times on ${shown(steepest)}; ${slowest.longMs.toFixed(1)} ms at most, on ${shown(slowest)}`,
  );
  return { growth: steepest.growth, longMs: slowest.longMs };
}

/** Arguments: a pattern for the readers' names, and a seed. */
export default async function text([only = "", seed = "1"]: string[]): Promise<Figure[]> {
  const figures: Figure[] = [];
  let slowestMs = 0;
  for (const [name, reader] of Object.entries(TEXT_READERS).filter(([title]) => new RegExp(only).test(title))) {
    const { growth, longMs } = await measure(name, reader, seed);
    figures.push(atMost(`${name}: ten times the text, in times the time`, growth, MOST_GROWTH));
    slowestMs = Math.max(slowestMs, longMs);
  }
  return [...figures, atMost("The slowest reading of 40,000 characters, in ms", slowestMs, 250)];
}
