import * as fc from "fast-check";
import { expect, it } from "vitest";
import { parseAmount } from "../../src/work/inputs/amount.ts";
import { parseInput } from "../../src/work/inputs/extract.ts";
import { asksForNote } from "../../src/work/inputs/note.ts";
import { billingInputs, options } from "./support.ts";

it.each([
  ["why did the November invoice jump?", "2026-11"],
  ["explain their oct bill", "2026-10"],
  ["the December invoice", "2025-12"],
  ["the invoice from Sept. 2025", "2025-09"],
  ["invoice for 2026-03", "2026-03"],
  ["the 09/2026 invoice", "2026-09"],
  ["last month's invoice", "2026-10"],
  ["why is this month higher than last month?", "2026-11"],
  ["compare September and October", "2026-10"],
  ["why is October lower than September?", "2026-10"],
  ["October vs November 2025", "2025-11"],
  ["what changed between December and January?", "2026-01"],
  ["their May invoice", "2026-05"],
  ["why is it higher than October?", null],
  ["why is it higher than last month?", null],
  ["they may have been overcharged", null],
  ["May Mobility's invoice went up", null],
  ["April is asking why the invoice went up", null],
  ["see https://example.com/2026/03/report", null],
])("reads the month of %j as %s", (text, month) => {
  expect(billingInputs(text).month).toBe(month);
});

it.each([
  ["September vs November", "2026-11", "2026-09"],
  ["compare the August and November invoices", "2026-11", "2026-08"],
  ["compare August's invoice with November's", "2026-11", "2026-08"],
  ["what changed from March to October?", "2026-10", "2026-03"],
  ["why is March lower than October?", "2026-10", "2026-03"],
  ["November 2026 against November 2025", "2026-11", "2025-11"],
  ["compared to June, why is October so high?", "2026-10", "2026-06"],
  ["why is it higher than in June?", null, "2026-06"],
  ["why has it gone up since March?", null, "2026-03"],
  ["why is it higher than last month?", null, null],
  ["they have been with us since March, why did it go up?", null, null],
  ["it went up after their September upgrade", null, null],
  ["explain November, they added seats in September", "2026-11", null],
  ["the November invoice covers September and October usage", "2026-11", null],
])("reads %j as %s against %s", (text, month, against) => {
  expect(billingInputs(text)).toMatchObject({ month, against });
});

it("takes a comparison from the thread only when the request names no month", () => {
  const earlier = [{ from: "customer", text: "October is higher than June" }];
  expect(billingInputs("can you explain this?", { earlier })).toMatchObject({ month: "2026-10", against: "2026-06" });
  expect(billingInputs("explain November", { earlier })).toMatchObject({ month: "2026-11", against: null });
});

it("counts months in the asker's time zone", () => {
  const now = new Date("2026-11-01T02:00:00Z");
  expect(billingInputs("this month's invoice", { now, timeZone: "America/Los_Angeles" }).month).toBe("2026-10");
});

it.each([
  ["it jumped by $480", 480, "usd"],
  ["up 1,200.50 EUR", 1200.5, "eur"],
  ["1.200,50 € more", 1200.5, "eur"],
  ["an extra £1.2k", 1200, "gbp"],
  ["about 75 bucks less", 75, "usd"],
  ["went from $1,200 to $1,680", 480, "usd"],
  ["$1,680 instead of $1,200", 480, "usd"],
  ["it rose by $480 to $1,680", 480, "usd"],
  ["3 more seats and ¥5000 more", 5000, "jpy"],
])("reads the amount in %j", (text, value, currency) => {
  expect(billingInputs(text).amount).toEqual({ value, currency });
});

it.each(["13 seats in November 2026", "$240 for seats and $120 for tax", "up $1.200"])(
  "reads no amount in %j",
  (text) => {
    expect(billingInputs(text).amount).toBeNull();
  },
);

it("reads an invoice number, and takes a month and an amount from the thread", () => {
  const earlier = [{ from: "customer", text: "Our October invoice A1B2C3D4-0007 is $90 higher" }];
  expect(billingInputs("can you explain this?", { earlier })).toEqual({
    customer: null,
    month: "2026-10",
    against: null,
    day: null,
    invoice: ["A1B2C3D4-0007"],
    amount: { value: 90, currency: "usd" },
  });
});

it.each([
  ["240", "usd", 24000],
  ["+$1,200.50", "usd", 120050],
  ["−75", "usd", -7500],
  ["$-75", "usd", -7500],
  ["(75.00)", "usd", -7500],
  ["19.99", "usd", 1999],
  ["1 200,50 €", "eur", 120050],
  ["¥1,200", "jpy", 1200],
  ["1.250", "kwd", 1250],
  ["3", null, 3],
])("reads the figure %j in %s", (text, currency, minorUnits) => {
  expect(parseAmount(text, currency)).toEqual({ minorUnits });
});

it.each([
  ["", "usd", "empty"],
  ["two hundred", "usd", "not one number"],
  ["120 + 120", "usd", "not one number"],
  ["1.200", "usd", "ambiguous"],
  ["€240", "usd", "another currency"],
  ["10.5", "jpy", "whole number"],
  ["$3", null, "plain count"],
])("refuses the figure %j in %s, and says why", (text, currency, cause) => {
  expect(parseAmount(text, currency).problem).toContain(cause);
});

it.each([
  ["month", "october please", "2026-10"],
  ["month", "may", "2026-05"],
  ["month", "no idea", null],
  ["amount", "480", { value: 480, currency: null }],
  ["number", "about 1,200", 1200],
  ["number", "3 or 4", null],
])("reads a reply about a %s: %j", (type, reply, value) => {
  expect(parseInput({ type }, reply, options)).toEqual(value);
});

it.each([
  "Check Stripe and leave an internal billing note on their contact explaining the increase.",
  "add a note pls",
  "can you put a quick note in Intercom?",
  "explain it and note it on their contact",
  "don't forget to leave a note",
  "don't reply to them, just leave a note",
  "Don't email them, leave a note",
  "If it's not too much trouble, add a note",
  "if you can't explain it leave a note",
  "why not leave a note too",
  "why did it go up? internal note please",
  "explain + note",
])("hears a request for a note in %j", (text) => {
  expect(asksForNote(text)).toBe(true);
});

it.each([
  "why did their invoice go up?",
  "don't leave a note",
  "Don’t add any notes yet",
  "dont write a note",
  "no need to leave a note",
  "no note please",
  "no internal note please",
  "I don't want an internal note",
  "explain it without adding a note",
  "please do not reply or leave a note",
  "do not, under any circumstances, leave a note",
  "I'll add the note myself",
  "did you leave a note?",
  "Sam will add a note later",
  "leave a note... actually no, skip the note",
  "leave out the note",
  "note that they upgraded in October",
  "why did we create a credit note?",
])("hears no request for a note in %j", (text) => {
  expect(asksForNote(text)).toBe(false);
});

it("reads any text without failing, and offers only values that the text holds", () => {
  const piece = fc.oneof(
    fc.string({ unit: "grapheme" }),
    fc.constantFrom("of", "Acme's", "for", '"', "&", "$1,2", "May"),
  );
  const texts = fc.array(piece, { maxLength: 12 }).map((pieces) => pieces.join(" "));
  const letters = (text) => text.normalize("NFC").replaceAll(/\P{L}/gu, "");
  fc.assert(
    fc.property(texts, (text) => {
      for (const candidate of billingInputs(text).customer ?? []) expect(letters(text)).toContain(letters(candidate));
    }),
    { seed: 1, numRuns: 300 },
  );
});
