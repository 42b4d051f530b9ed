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
  const prose = proseOf(text);
  if (!OTHER_CASE.test(prose)) return false;
  const tokens = tokenize(prose);
  const startsClause = tokens.map(({ gap, lower }) => CLAUSE_BREAK.test(gap) || lower === "and" || lower === "but");
  const clauseOf = (index: number): number => startsClause.slice(0, index + 1).filter(Boolean).length;
  const isAside = ({ span }: Name): boolean => {
    const words = tokens.filter((_, index) => clauseOf(index) === clauseOf(span[0]));
    return OTHER_CASE.test(words.map(({ lower }) => lower).join(" "));
  };
  // A capital at the start of a sentence leaves a name loose.
  const named = names.filter(
    (name) => name.strength === "firm" || (name.strength === "loose" && /^\p{Lu}/u.test(name.text)),
  );
  return named.some(
    (one) =>
      isAside(one) &&
      named.some(
        (other) =>
          clauseOf(other.span[0]) !== clauseOf(one.span[0]) && other.text.toLowerCase() !== one.text.toLowerCase(),
      ),
  );
}
