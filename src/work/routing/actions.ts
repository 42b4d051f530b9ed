import { wordSet } from "../../base/text.ts";

/**
 * Verbs that change something or reach someone, with those that mean much the same on one line. One such word turns a
 * question about a thing into another job.
 */
const ACTIONS = `
  change set switch update edit adjust modify rename reset move fix correct
  add create generate schedule book
  cancel stop terminate end close unsubscribe
  delete remove erase archive
  block ban suspend pause disable deactivate revoke
  enable reactivate restore resume reopen
  raise increase bump upgrade extend
  lower reduce decrease downgrade
  send resend forward email message remind reply respond draft call invite chase nudge
  refund reimburse
  credit comp waive discount forgive knock deduct
  charge recharge collect retry rerun
  undo revert reverse void
  issue reissue
  pay transfer
  assign escalate
  apply
  approve
  export print download
  mark
  merge
  migrate
  renew
  split`;
const KINDS = new Map(
  ACTIONS.trim()
    .split("\n")
    .flatMap((line) => [...wordSet(line)].map((verb) => [verb, line.trim()] as const)),
);
const VERBS = [...KINDS.keys()].join("|");
/** Actions that take several words. "Tell them why" is a message, where "tell me why" is a question. */
const PHRASES: [verb: string, RegExp][] = [
  ["message", /\b(?:tell|inform|notify|write to)(?= (?!me\b|us\b|if\b|wh|how\b))|\blet(?= (?!me\b|us\b)\w+ know)/g],
  ["revert", /\b(?:put|roll|bring)(?= (?:\S+ ){0,2}back\b)/g],
  ["waive", /\b(?:write|take)(?= (?:\S+ ){0,2}off\b)/g],
  ["refund", /\b(?:give (?!me\b|us\b)(?:\S+ ){1,3})?money back\b/g],
];
const SOFTENERS =
  "(?:(?:please|pls|plz|kindly|just|also|now|then|quickly|maybe|go ahead and|try to|try and|help me|go) )*";
const ORDER = String.raw`^|[,;:(–—] ?|- |\b(?:and|then|so|or|please|pls|plz|let's|(?<!(?:when|why) )(?:can|could|would|will|should|shall|do) (?:you|u|we|i|someone)|(?:i|we|you)(?:'d)? (?:should|must|(?:need|want|have|like)(?: you)? to)|how to) `;
const WISH = String.raw`\b(?:(?:want|need|lik|ask|try|request|demand)(?:e|s|ed|ing)?(?: us| me)? (?:to|for an?|an?|their(?= refund))|(?:can|could|if) they(?: can)?(?: get an?)?) (?:full |partial )?`;
/** "Change in their total?" and "charge failed" start with a noun. "Update me" asks only for an answer. */
const NOT_A_VERB = String.raw`(?!:| (?:in|of|on|with|from|between|is|was|has|did|didn't|keeps|went|me|us|card|notes?|\w{2,}ed|failing|failure)\b)`;

const patternAfter = (lead: string, guard: string): RegExp =>
  new RegExp(String.raw`(?:${lead})${SOFTENERS}(?<verb>${VERBS})\b${guard}(?= (?<next>[\w']+)|)`, "g");
const ORDERED = patternAfter(ORDER, NOT_A_VERB);
const WISHED = patternAfter(WISH, "");

function verbsIn(sentence: string, pattern: RegExp): string[] {
  const lower = sentence.toLowerCase().replaceAll(/\b(re|e)-(?=\w)/g, "$1");
  const plain = PHRASES.reduce((rest, [verb, phrase]) => rest.replaceAll(phrase, verb), lower);
  return [...plain.matchAll(pattern)].flatMap(({ 0: whole, groups: { verb = "", next = "" } = {} }) => {
    // In "the plan change and credit" or "seats, discount and tax" it is one of a list of things.
    const isListed =
      /^(?:,|and|or) (?:change|charge|credit|discount|upgrade|increase|decrease)$/.test(whole) &&
      /^(?:and|or)?$/.test(next);
    return isListed ? [] : (KINDS.get(verb) ?? []);
  });
}

/** What the sentence tells Knack to do: "please refund it". */
export function orderedActions(sentence: string): string[] {
  return verbsIn(sentence, ORDERED);
}

/** What the sentence says that someone would like: "they want a refund". */
export function wishedActions(sentence: string): string[] {
  return verbsIn(sentence, WISHED);
}
