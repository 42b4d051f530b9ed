import { tidy } from "./english.ts";

const VERB = "leav(?:e|ing)|add(?:ing)?|writ(?:e|ing)|put(?:ting)?|post|drop|make|create|log|attach|save|jot|stick|pop";
const NOT_OURS = "credit|debit|delivery|promissory|release|thank[- ]you";
const FILLER = String.raw`(?:(?!(?:${NOT_OURS}|no|and|then|their|his|her|why|what)\b)[\p{L}'-]+,? ){0,5}?`;
const REQUEST = new RegExp(
  String.raw`\b(?:${VERB}) ${FILLER}notes?\b(?! of\b)` +
    String.raw`|(?<!\b(?:${NOT_OURS}|the|a|their|that|this) )\bnote (?:it|this|them|that(?= (?:on|in) (?:their|the|his|her) (?:contact|profile|record))|(?:the|your|what) [\w ]{1,30}?)(?: down)?(?: (?:on|in|against)\b| ?$)` +
    String.raw`|\b(?:with|plus|need|want) an? (?:internal |private )note\b|\b(?:internal |private |^ ?)note,? (?:please|pls|too)\b|[+&] ?note\b`,
  "giu",
);
const REFUSAL =
  /\b(?:don'?t|do not|(?<!why )not|never|no need|needn'?t|without|skip|avoid|stop|shouldn'?t|won'?t|instead of|rather than|hold off)\b(?! forget)(?:, [\w' ]{1,30},|(?: [\w']+){0,4}) $/i;
/** Someone else will write it, or the asker only wonders whether one exists. */
const NOT_A_REQUEST =
  /\b(?:i'?ll|we'?ll|(?!you\b)\w+ (?:will|already)(?! you\b)|i can|(?:did|who) \w+|who)(?: \w+)? $/i;
const NO_NOTE =
  /\b(?:no (?:need for an? )?|(?:skip|forget|without|leave out|never mind) (?:an? |the |any )?)(?:internal |private )?notes?\b(?: needed)?/giu;

/** Whether a request asks for an internal note to be written. A note cannot be taken back, so any "no note" wins. */
export function asksForNote(text: string): boolean {
  const whole = tidy(text, Infinity).replaceAll(/\bdon'?t forget the\b/gi, "add a");
  if (whole.search(NO_NOTE) >= 0) return false;
  return whole.split(/[.;!?\n]|\bbut\b/).some((clause) =>
    [...clause.matchAll(REQUEST)].some(({ index }) => {
      const before = clause.slice(Math.max(0, index - 80), index);
      return !REFUSAL.test(before.split(/\b(?:and|so|just)\b/).at(-1) ?? "") && !NOT_A_REQUEST.test(before);
    }),
  );
}

const NOTE_PHRASE = new RegExp(
  String.raw`(?:\band )?(?:\b(?:please|don't|do not|no need to) ){0,3}(?:${REQUEST.source}|${NO_NOTE.source})` +
    String.raw`(?:(?: (?:on|to|in|for))? (?:their|the|his|her|this) (?:\w+ )?(?:contact|profile|record|conversation|team)\b)?`,
  "giu",
);

/** A note can be added to any answer, so asking for one says nothing about the kind of work. */
export function withoutNoteRequest(text: string): string {
  return text.replaceAll(NOTE_PHRASE, "");
}

/** What a later reply says about the note, if it says anything. */
export function noteWishIn(reply: string): boolean | undefined {
  const text = tidy(reply);
  return withoutNoteRequest(text) === text ? undefined : asksForNote(text);
}
