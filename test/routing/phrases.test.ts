import { expect, it } from "vitest";
import { Input } from "../../src/method/recipe.ts";
import { findPhrase } from "../../src/work/inputs/phrases.ts";

const read = (type, phrase, text) => findPhrase(Input.parse({ description: "", type, phrases: [phrase] }), text);

it.each([
  ["number", "{} more seats", "What would 12 More seats cost?", 12, "12 More seats"],
  ["text", "ending in #", "card ending in ****0042, what is it", "0042", "ending in ****0042"],
  ["text", "this week", "Who failed This week?", "this week", "This week"],
  [
    "text",
    "is {} a known",
    'is the "bulk import" 502 a known bug?',
    'the "bulk import" 502',
    'is the "bulk import" 502 a known',
  ],
  [
    "text",
    "reported {}",
    "who reported slow search results? Ana asks",
    "slow search results",
    "reported slow search results",
  ],
])("reads a %s by %j", (type, phrase, text, value, matched) => {
  expect(read(type, phrase, text)).toEqual({ value, matched });
});

it.each(["1,500 more seats", "$5 more seats", "2.5 more seats", "many more seats", "5 more. Seats"])(
  "reads no number in %j",
  (text) => expect(read("number", "{} more seats", text)).toBeNull(),
);

it.each(["{}", "{} and {}", "{n} seats"])("refuses the phrase %j", (phrase) => {
  expect(() => read("text", phrase, "")).toThrow("Give words, with one {} or # at most");
});
