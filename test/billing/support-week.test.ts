// The billing questions of a support desk's week, from the request's own words to the reply.
import { afterAll, expect, it } from "vitest";
import { findingsByKey } from "../../src/method/findings.ts";
import { startTeam } from "../support/team.ts";
import { supportWeek } from "../support/support-week/index.ts";

const team = await startTeam({ methods: "shipped", data: supportWeek() });
afterAll(() => team[Symbol.asyncDispose]());

const NORTHWIND = { seats_added: 16_000, mid_period_change: 8000, discount_ended: 8000 };

it.each([
  [
    "why did northwind traders bill go up",
    NORTHWIND,
    "Hi Dana,\n\nYour invoice of 1 Nov 2026 is $1,040.00, which is $320.00 more",
  ],
  ["why did NWT-0003 go up", NORTHWIND, "$80.00 more: The LAUNCH10 discount ended on 30 Oct 2026."],
  ["why is bluebird's bill higher this month", { plan_changed: -40_000 }, "$400.00 less than"],
  ["why did vandelay's bill go up", { plan_changed: 40_000 }, "from Starter plan to Growth plan"],
  [
    "Why did Front's invoice go up?",
    { usage_changed: 58_000 },
    "API calls went from 120,000 to 410,000, at $0.002 each",
  ],
  [
    "Why did Umbrella's invoice go up by $1,500?",
    { item_added: 15_000, one_off_changed: 150_000 },
    "Hi Alice,\n\nThe $1,500.00 on your invoice of 1 Nov 2026 is a one-time charge for Onboarding workshop.",
  ],
  ["Why did Globex's invoice go up?", { seats_added: 360_000, price_changed: 216_000 }, "from $360.00 to $396.00 each"],
  [
    "Why did Mueller's invoice go up?",
    { seats_added: 7600, tax_status_changed: 8664 },
    "€86.64 more: Tax at 19% is now charged on €456.00. The previous invoice has none, and our billing records do not show why.",
  ],
  [
    "why did kestrel's invoice go up",
    { seats_added: 20_000, item_added: 15_000, mid_period_change: 10_000 },
    "$100.00 more: A one-time charge for the 5 seats added on 16 Oct 2026",
  ],
])("%s", async (request, causes, words) => {
  const { status, report } = await (await team.ask(request)).run();
  const { invoice: _invoice, compared_with: _previous, ...found } = findingsByKey(report);
  expect([status, found]).toEqual(["answered", causes]);
  expect(report.reply).toContain(words);
  expect(report.openQuestions).toHaveLength("tax_status_changed" in causes ? 1 : 0);
});

it("takes the day in a request for the invoice of that day", async () => {
  const { inputs, report } = await (await team.ask("Why did Initech's invoice of 3 October change?")).run();
  expect([inputs.day, findingsByKey(report).invoice]).toEqual(["2026-10-03", "INI-0004"]);
});
