import { withoutMoney } from "./amount.ts";
import { findReferences } from "./references.ts";

export interface Token {
  /** As typed, without a possessive or a contraction. */
  text: string;
  lower: string;
  start: number;
  end: number;
  /** What stands between the word before and this one. */
  gap: string;
  startsSentence: boolean;
  /** It ended in "'s", or in "s'". */
  isPossessive: boolean;
}

/** Longer requests are pasted logs or threads, and what is asked stands at the top. */
const MOST_CHARACTERS = 4000;
const WORD = /[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:[-'.&+][\p{L}\p{M}\p{N}]+)*|&/gu;

export function tidy(text: string, length: number = MOST_CHARACTERS): string {
  return text
    .slice(0, length)
    .normalize("NFC")
    .replaceAll(/[‘’]/g, "'")
    .replaceAll(/[“”„«»「」]/g, '"')
    .replaceAll(/[^\S\n]+/g, " ");
}

/** The text without its links, addresses, ids, codes, sums of money, mentions and emoji codes. */
export function proseOf(text: string): string {
  return withoutMoney(findReferences(tidy(text)).rest).replaceAll(/(?<!\w)(?:[@#][\p{L}\d._-]+|:[a-z_+-]+:)/gu, ",");
}

export function tokenize(prose: string): Token[] {
  let previousEnd = 0;
  return [...prose.matchAll(WORD)].map(({ 0: whole, index }, position) => {
    const text = whole.replace(/'(?:s|re|ve|ll|d|m)$/i, "");
    const gap = prose.slice(previousEnd, index);
    previousEnd = index + whole.length;
    return {
      text,
      lower: text.toLowerCase().replace(/n't$/, "nt"),
      start: index,
      end: index + text.length,
      gap,
      startsSentence: position === 0 || /[.!?:\n]/.test(gap),
      isPossessive: /'s$/i.test(whole) || (/s$/i.test(whole) && prose[previousEnd] === "'"),
    };
  });
}
