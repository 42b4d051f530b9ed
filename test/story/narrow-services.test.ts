// A proxy or a narrow key may withhold what an answer can do without.
import { afterAll, afterEach, beforeAll, expect, it } from "vitest";
import { ACME, startTeam } from "../support/team.ts";

const HARBOR = "Why did Harbor's invoice change?";
const HARBORS = { plan: 30_000, credits: -7500 };
const ACMES = { seats: 24_000, proration: 12_000, discounts: 12_000 };

function ignoreExpand({ url }) {
  const keys = [...url.searchParams.keys()].filter((key) => key.startsWith("expand"));
  for (const key of keys) url.searchParams.delete(key);
}

let team;
beforeAll(async () => void (team = await startTeam({ methods: "shipped" })));
afterEach(() => void (team.stripe.mishap = team.intercom.mishap = () => undefined));
afterAll(() => team[Symbol.asyncDispose]());
const figuresFor = async (request) => (await team.ask(request)).figures();

it("gives the same figures when Stripe ignores expand", async () => {
  team.stripe.mishap = ignoreExpand;
  expect(await figuresFor(ACME)).toEqual(ACMES);
  expect(await figuresFor("Explain https://dashboard.stripe.com/invoices/in_Rb27mWxHarb02M11")).toEqual(HARBORS);
});

it("still sees which customer has a live subscription when Stripe ignores expand", async () => {
  await using first = await startTeam();
  first.stripe.mishap = ignoreExpand;
  expect(await (await first.ask(ACME)).figures()).toEqual({ seats: 48_000 });
});

it.each([
  [404, { error: { type: "invalid_request_error", message: "Unrecognized request URL" } }],
  [404, "<h1>Not found</h1>"],
  [403, { error: { message: "No." } }],
])("gives the same figures when prices, coupons and the balance's history get a %i", async (status, body) => {
  team.stripe.mishap = ({ url }) =>
    /prices|coupons|balance_transactions/.test(url.pathname) ? { reply: { status, body } } : undefined;
  expect(await figuresFor(ACME)).toEqual(ACMES);
  expect(await figuresFor(HARBOR)).toEqual(HARBORS);
});

it("finds the customer when Intercom lists neither companies nor attributes", async () => {
  team.intercom.mishap = ({ url }) =>
    /^\/(companies|data_attributes)$/.test(url.pathname) && !url.searchParams.has("name")
      ? { reply: { status: 404, body: {} } }
      : undefined;
  expect(await figuresFor(HARBOR)).toEqual(HARBORS);
  expect(await figuresFor("Why did the invoice of cus_Rb27mWxHarb02 change?")).toEqual(HARBORS);
});

it("answers when Slack gives no user groups and takes no reactions", async () => {
  await using own = await startTeam({ methods: "shipped" });
  own.slack.mishap = ({ url }) => {
    if (url.pathname.includes("usergroups")) return { reply: { body: { ok: true } } };
    return url.pathname.includes("reactions") ? { reply: { status: 404, body: "Not found" } } : undefined;
  };
  expect(await (await own.ask(HARBOR)).figures()).toEqual(HARBORS);
});
