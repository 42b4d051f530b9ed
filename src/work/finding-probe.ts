// A finding has to follow from the fields that it cites. This alters them until the finding changes.
import { canonical, isObject, type Json } from "../base/json.ts";
import type { Read } from "../method/checks.ts";
import type { Finding } from "../method/findings.ts";
import { asNumber, locateFields, withAltered } from "./citations.ts";
import type { Execution, Job } from "./runner.ts";

const MOST_TRIES = 120;
const MOST_CITES = 6;
const MOST_LITERALS = 20;
const DAY_MS = 86_400_000;
const TEN_YEARS_MS = 3650 * DAY_MS;
const LITERAL = /(["'`])([^"'`\n$]{1,40})\1/g;

type Probed = Pick<Job, "recipe" | "tools" | "task">;

/** The texts that the method spells out, first those on a line that names the field. One of them may be what it tests for. */
function literalsIn({ recipe }: Probed, field: string): string[] {
  const lines = [...Object.values(recipe.scripts), JSON.stringify(recipe.steps)].join("\n").split("\n");
  const nearestFirst = lines.toSorted((a, b) => Number(b.includes(field)) - Number(a.includes(field)));
  const literals = nearestFirst.flatMap((line) => Array.from(line.matchAll(LITERAL), ([, , text = ""]) => text));
  return [...new Set(literals)].slice(0, MOST_LITERALS);
}

/** Values that could tip a test of this one, either way. */
function alternativesTo(value: Json, field: string, probed: Probed): Json[] {
  const now = Date.parse(probed.task.now);
  const times = [now - TEN_YEARS_MS, now + TEN_YEARS_MS, now - DAY_MS];
  const seconds = times.map((time) => Math.floor(time / 1000));
  const number = asNumber(value);
  if (number !== undefined) {
    const numbers = [0, 1, number * 1000 + 1, number + 1, -1, ...seconds];
    return typeof value === "string" ? numbers.map(String) : numbers;
  }
  if (typeof value === "boolean") return [!value];
  if (Array.isArray(value)) return value.length > 0 ? [[], [...value, ...value], value.slice(1)] : [[{}]];
  if (isObject(value)) return [null, {}];
  if (value === null) return [true, ...seconds, ...literalsIn(probed, field)];
  if (typeof value === "string" && /^\d{4}-\d\d-\d\d/.test(value)) {
    const days = times.map((time) => new Date(time).toISOString().slice(0, 10));
    return days.map((day) => day + value.slice(10));
  }
  return [`x${value}`, ...literalsIn(probed, field), null];
}

/** One choice from each list, in every way. */
function* combinationsOf<T>([first, ...rest]: T[][]): Generator<T[]> {
  if (!first) return yield [];
  for (const others of combinationsOf(rest)) for (const item of first) yield [item, ...others];
}

/** Whether some other values of the cited fields change the finding, or make the method decline to answer. */
export async function followsCitedFields(
  finding: Finding,
  reads: Read[],
  probed: Probed,
  runOn: (reads: Read[]) => Promise<Execution>,
): Promise<boolean> {
  const locate = locateFields(reads, probed.tools);
  const choices = finding.cites.slice(0, MOST_CITES).map((cite) => {
    const spots = locate(cite);
    const { value = null, path = [] } = spots[0] ?? {};
    const others = alternativesTo(value, String(path.at(-1)), probed);
    return others.filter((other) => canonical(other) !== canonical(value)).map((other) => ({ spots, other }));
  });
  // A "no" for two reasons stays "no" until both fields change.
  const singles = choices.flat().map((choice) => [choice]);
  const together = choices.length > 1 ? [...combinationsOf(choices).take(MOST_TRIES)] : [];
  for (const alterations of [...singles, ...together]) {
    let altered = reads;
    for (const { spots, other } of alterations) for (const spot of spots) altered = withAltered(altered, spot, other);
    const { ending } = await runOn(altered);
    if (ending.kind === "stopped") return true;
    // A crash on an odd value shows nothing about the finding.
    if (ending.kind !== "reported") continue;
    if (ending.report.findings?.find(({ key }) => key === finding.key)?.value !== finding.value) return true;
  }
  return false;
}
