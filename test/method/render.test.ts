import * as fc from "fast-check";
import { expect, it } from "vitest";
import { formatDate, formatMoney, toMinorUnits } from "../../src/method/format.ts";
import { layOutReport, toHtml, toText } from "../../src/method/render.ts";
import { Report } from "../../src/method/report.ts";

const report = Report.parse({
  summary: "The invoice rose.",
  total: { label: "October to November", amount: 16_600, currency: "usd" },
  figures: [
    { key: "seats", label: "2 seats added", amount: 24_000, currency: "usd" },
    { key: "credits", label: "Credit", amount: -7500, currency: "usd" },
  ],
  unexplained: 100,
  facts: ["Paid on 2 Nov."],
  openQuestions: ["Who added them?"],
  sources: [{ label: "Invoice 2", url: "https://example.com/2?a=1&b=2" }],
});
const figures = { seats: "Seats", credits: "Credit" };

it("shows the parts with their signs, the remainder and the total, and keeps facts apart from questions", () => {
  expect(toText(layOutReport(report, { figures })).split("\n")).toEqual([
    "The invoice rose.",
    "  +$240.00  Seats        2 seats added",
    "   −$75.00  Credit",
    "    +$1.00  Unexplained",
    "  +$166.00  Total        October to November",
    "Confirmed:",
    "  - Paid on 2 Nov.",
    "Open questions:",
    "  - Who added them?",
    "Sources:",
    "  - Invoice 2  https://example.com/2?a=1&b=2",
  ]);
});

it("gives figures that stand alone no plus sign, and a count no currency", () => {
  const counts = [report.figures[0], { key: "open", label: "open", amount: 3 }];
  const blocks = layOutReport(Report.parse({ summary: "So.", figures: counts }));
  expect(blocks[1].rows.map(({ value }) => value)).toEqual(["$240.00", "3"]);
});

it("lets a layout move a section, but hide none", () => {
  const blocks = layOutReport(report, { layout: ["openQuestions"] });
  expect(blocks.map(({ kind, title }) => title ?? kind)).toEqual([
    "text",
    "Open questions",
    "figures",
    "Confirmed",
    "Sources",
  ]);
});

it("keeps any text as text, in HTML and in a terminal", () => {
  const reportOf = (text) => ({
    ...report,
    summary: text,
    figures: [{ ...report.figures[0], key: text, label: `${text}.` }],
    facts: [text],
    openQuestions: [text],
    sources: [{ label: text, url: `https://example.com/${text}` }],
  });
  const tagsOf = (text) =>
    toHtml(layOutReport(reportOf(text)))
      .replaceAll(/ href="[^"<>]*"/g, "")
      .match(/<[^>]*>?/g);
  const pieces = fc.constantFrom(
    "<script>",
    "</li>",
    '"',
    "'",
    "&",
    "<",
    ">",
    "\u001B[2J",
    "\r",
    "\u202E",
    "\u009B",
    "a",
  );
  fc.assert(
    fc.property(fc.string({ unit: pieces, minLength: 1 }), (text) => {
      expect(tagsOf(text)).toEqual(tagsOf("plain"));
      expect(toText(layOutReport(reportOf(text))).replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202E]/u);
    }),
    { seed: 1 },
  );
});

it("links only to the web", () => {
  const items = [{ label: "Here", url: "javascript:alert(1)" }];
  expect(Report.safeParse({ summary: "So.", sources: items }).success).toBe(false);
  expect(toHtml([{ kind: "links", title: "Sources", items }])).not.toContain("href");
  expect(toHtml(layOutReport(report))).toContain('<a href="https://example.com/2?a=1&amp;b=2">Invoice 2</a>');
});

it.each([
  [123_456_789, "usd", "$1,234,567.89"],
  [-5, "EUR", "−€0.05"],
  [1200, "jpy", "¥1,200"],
  [1200, "kwd", "KWD 1.200"],
  [1200, "isk", "ISK 12.00"],
])("writes %i in %s as %s", (amount, currency, text) => {
  expect(formatMoney(amount, currency)).toBe(text);
});

it("converts to minor units without a float's error, and dates in the asker's zone", () => {
  expect(toMinorUnits(19.99, "usd")).toBe(1999);
  expect([formatDate(1_793_491_200), formatDate(1_793_491_200, "America/New_York")]).toEqual([
    "1 Nov 2026",
    "31 Oct 2026",
  ]);
});
