// What tells a reply that is meant for Knack from talk between teammates that happens to hold a name.
import type { Json } from "../base/json.ts";
import { wordSet, wordsIn } from "../base/text.ts";
import { isMonthName } from "../work/inputs/month.ts";
import { withoutNoteRequest } from "../work/inputs/note.ts";

const COURTESIES = wordSet("ah oh oops ok okay sorry please pls plz thanks thank thx ty cheers");
/** What people put around a value: "sorry, it's the UK one please". */
const PADDING = COURTESIES.union(
  wordSet(`
  a about account actually and are but called client company contact customer do for go i instead invoice is it its last
  mean meant month named neither no nope number one option re s that thats the their them then they think this too try
  use was we with yeah yep yes you`),
);
const PRAISE = wordSet(
  "a all amazing awesome brilliant cool good got great it job lgtm looks lot many much nice one perfect so very work you",
);
const HOLD_ON =
  /^(?:(?:hm+|um+|ok|okay|oh|sorry)\W+)*(?:(?:just |give me )?(?:one|1|a) (?:sec(?:ond)?|min(?:ute)?|mo(?:ment)?)|(?:hold|hang) on|brb|checking|good question|never ?mind|nvm|dunno|idk|unsure)\W*$/i;

/** The words that say something, apart from whether a note is wanted. */
export function gistOf(text: string): string[] {
  return wordsIn(withoutNoteRequest(text.replaceAll("’", "'"))).filter((word) => !PADDING.has(word));
}

/** "Globex, sorry" and "Hank at Globex" give a value. "Let me check with Globex" only holds one. */
export function saysOnly(text: string, values: Json[]): boolean {
  const spellings = values.flat().map((value) => wordsIn(JSON.stringify(value)));
  return text.split(/\s(?:at|from)\s/i).every((part) => {
    const words = gistOf(part).filter((word) => !isMonthName(word) && !/^\d/.test(word));
    return spellings.some((spelling) => words.every((word) => spelling.includes(word)));
  });
}

export const isHoldingOn = (text: string): boolean => HOLD_ON.test(text.trim());

export function isThanks(text: string): boolean {
  const words = wordsIn(text.replaceAll(/:[\w+-]+:/g, " thanks "));
  return words.length > 0 && words.every((word) => COURTESIES.has(word) || PRAISE.has(word));
}
