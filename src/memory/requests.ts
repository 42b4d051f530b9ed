// Tells what is said to memory from an ordinary task that only opens with the same word.

const GREETING =
  /^(?:(?:hi|hey|hello|ok|okay|also|oh|fyi|btw|please|pls|(?:can|could|would) you(?= (?:please )?(?:remember|forget|tell)))[\s,:!]+)+/i;
const SIGN_OFF =
  /(?:(?<=[,.!?])\s?(?:thanks|thank you|thx|ty|ok|okay)|\s(?:please|pls)|\s:[a-z+][\w+-]*:|\p{Extended_Pictographic}\ufe0f?)[\s.!?]*$/iu;
const MOST_SIGN_OFFS = 4;

const CLAUSE_BREAK = /^|(?<=[.!?;\n])\s*(?<=\s)(?=\S)|(?<inner>, | [-–—] | (?=and ))/g;
const FILLER = /^(?:(?:and|so|now|then|also|just),? )*/i;
const QUESTION =
  /^(?:why|what['’]s|(?:how|what) (?:did|does|do|is|are|was|were|has|have|come|much|many|happened|changed)|(?:can|could|would|will) (?:you|u))\b/i;
const ORDER =
  /^(?:please |pls )?(?:check|explain|look (?:at|into|up)|find|(?:tell|show|give|brief) (?:me|us)|(?:leave|write|add) an?|draft|summari[sz]e|compare|investigate|pull up|break down|work out)\b/i;
/** "Check with Kim before any refund" is a rule to keep, and no task for now. */
const STANDING = /\b(?:always|never|before|whenever|when|if|unless|every|each time)\b/i;

/** Without "hi", "please", "thanks" and emoji at either end. */
export function withoutCourtesy(message: string): string {
  let text = message.trim().replace(GREETING, "");
  for (let count = 0; count < MOST_SIGN_OFFS; count++) text = text.replace(SIGN_OFF, "").trimEnd().replace(/,$/, "");
  return text;
}

/**
 * Where a text starts to ask for work, if it does. Within a sentence, "and check their invoice" may just as well go on
 * with a statement, so it counts only if `isEager`.
 */
export function startOfWork(text: string, { isEager = false } = {}): number | undefined {
  let sentence = "";
  for (const { index, 0: gap, groups } of text.matchAll(CLAUSE_BREAK)) {
    const [clause = ""] = text.slice(index + gap.length).split(/(?<=[.!?;])\s|\n/, 1);
    const isOpening = groups?.inner === undefined;
    if (isOpening) sentence = clause;
    if (isOpening && /\w\?+$/.test(clause)) return index;
    const words = clause.replace(FILLER, "");
    const isOrder = ORDER.test(words) && (isOpening || isEager || /^(?:please|pls|explain)\b/i.test(words));
    if ((isOrder || QUESTION.test(words)) && !STANDING.test(sentence)) return index;
  }
  return undefined;
}

interface Remembering {
  /** Empty for a bare "remember that". */
  statement: string;
  /** Whether a task comes after it. */
  hasWork: boolean;
  /** "Remember, always show the coupon": under an answer, that corrects the way of working. */
  isAdvice: boolean;
}

const REMEMBER = /^(?:remember|don['’]?t forget|do not forget|keep in mind)\b(?: (that|this)\b)?([\s:,]*)(.*)$/is;
const BARE = /^(?:it|too|as well|for (?:next time|later|the future)|going forward)?[.!?]*$/i;
const RECOLLECTION = /^(?:when|how|what|why|who|which|where|if|whether)\b/i;
/** "Don't forget the note" states nothing. */
const FRAGMENT = /^(?:the|their|my|an?|about) \S+(?: note| too)?$/i;

export function readRemembering(message: string): Remembering | undefined {
  const [, pointer, gap = "", said] = REMEMBER.exec(withoutCourtesy(message)) ?? [];
  if (said === undefined) return undefined;
  if (BARE.test(said)) return { statement: "", hasWork: false, isAdvice: false };
  const isReminder = /^to\b/i.test(said) || FRAGMENT.test(said) || (gap.trim() === "" && RECOLLECTION.test(said));
  if (!pointer && isReminder) return undefined;
  const words = /^(?:can|could|would) you/i.test(message.trim()) ? said.replace(/\?$/, "") : said;
  const end = startOfWork(words);
  const stated = words.slice(0, end).trim();
  // In "remember that invoice from October, can you explain it", nothing is stated.
  const isSentence = /\b(?:is|are|has|have)\b/i.test(stated) || (pointer !== undefined && stated.endsWith("."));
  if (end !== undefined && !isSentence) return undefined;
  // In "remember this customer is …", "this" belongs to the statement.
  const opening = /^this$/i.test(pointer ?? "") && gap === " " ? "This " : "";
  return {
    statement: opening + stated,
    hasWork: end !== undefined,
    isAdvice: !pointer && /^(?:always|never)\b/i.test(words),
  };
}
