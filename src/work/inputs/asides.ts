import type { Name } from "./names.ts";
import { proseOf, tokenize } from "./tokens.ts";

const CLAUSE_BREAK = /[.,;?!()—–\n]| - /;
const OTHER_CASE =
  /\b(?:too(?! \p{L})|also|as well|the same|same (?:thing|issue|problem|question|story)|similar|last time|happened (?:to|with)|as with|so (?:did|was|is|has))\b/iu;

/**
 * Whether a text likens two cases: "Globex is asking why. Acme had this too." Either can be the one that is meant, and a
 * look-up that knows only one of them would settle on it.
 */
export function likensCases(text: string, names: Name[]): boolean {
  if (names.length < 2) return false;
  const prose = proseOf(text);
  if (!OTHER_CASE.test(prose)) return false;
  const clauses: string[][] = [];
  const clauseAt = tokenize(prose).map(({ gap, lower }, index) => {
    if (index === 0 || CLAUSE_BREAK.test(gap) || lower === "and" || lower === "but") clauses.push([]);
    clauses.at(-1)?.push(lower);
    return clauses.at(-1);
  });
  // A capital at the start of a sentence leaves a name loose.
  const named = names.filter(
    (name) => name.strength === "firm" || (name.strength === "loose" && /^\p{Lu}/u.test(name.text)),
  );
  const isApart = (one: Name, other: Name): boolean =>
    clauseAt[one.span[0]] !== clauseAt[other.span[0]] && one.text.toLowerCase() !== other.text.toLowerCase();
  return named
    .filter(({ span }) => OTHER_CASE.test(clauseAt[span[0]]?.join(" ") ?? ""))
    .some((aside) => named.some((other) => isApart(aside, other)));
}
