// Who may have been meant by a name that nobody has. These are only ever offered.
import { diffChars } from "diff";
import { coreOf, titleCase } from "../intercom/guesses.ts";
import type { Search } from "./match.ts";
import { searchAccounts } from "./stripe.ts";

const SHORTEST_NAME = 4;
const MOST_NAMES = 3;

/** Letters to add or drop. A wrong letter, or two that are swapped, counts as two. */
function slipsBetween(one: string, other: string): number {
  return diffChars(one, other).reduce((sum, { added, removed, count }) => sum + (added || removed ? count : 0), 0);
}

/** How far the typed name is from the start of the real one, if it is near enough to be a slip. */
function distanceTo(typed: string, name: string): number | undefined {
  const [wanted, words] = [coreOf(typed).join(""), coreOf(name)];
  const most = Math.min(4, Math.floor(wanted.length / 2));
  const starts = words.map((_, index) => words.slice(0, index + 1).join(""));
  const comparable = starts.filter((start) => Math.abs(start.length - wanted.length) <= most);
  const least = Math.min(...comparable.map((start) => slipsBetween(wanted, start)));
  return least <= most ? least : undefined;
}

/** Neither service has a fuzzy search, but one slip leaves either the start or the end of a name whole. */
async function namesAround({ intercom, stripe }: Search, typed: string[]): Promise<(string | null | undefined)[]> {
  const starts = typed.map((name) => name.slice(0, 3));
  const ends = typed.map((name) => name.slice(-3));
  const value = starts.map((start) => ({ field: "name", operator: "^" as const, value: titleCase(start) }));
  const found = await Promise.all([
    intercom?.listCompanies().then(({ companies }) => companies),
    intercom?.searchContacts({ operator: "OR", value }, 1),
    stripe && searchAccounts(stripe, [...starts, ...ends], []),
  ]);
  return found.flatMap((records) => records?.map(({ name }) => name) ?? []);
}

/** The real names that are nearest to these. */
export async function nearNames(search: Search, names: string[]): Promise<string[]> {
  const typed = names.filter((name) => name.length >= SHORTEST_NAME).slice(0, MOST_NAMES);
  if (typed.length === 0) return [];
  const scored = [...new Set(await namesAround(search, typed))].flatMap((name) =>
    typed.flatMap((one) => {
      const distance = name ? distanceTo(one, name) : undefined;
      return name && distance !== undefined ? [{ name, distance }] : [];
    }),
  );
  const least = Math.min(...scored.map(({ distance }) => distance));
  return [...new Set(scored.filter(({ distance }) => distance === least).map(({ name }) => name))].slice(0, MOST_NAMES);
}
