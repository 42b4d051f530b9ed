// A library that was taught on release 0.1.0 meets today's methods. billing/make-taught-library.ts made it.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { demoSlackData } from "../../src/demo/slack/index.ts";
import { KEY } from "../store/formats/library.ts";
import { supportWeek } from "../support/support-week/index.ts";
import { OLIVE, startTeam } from "../support/team.ts";

const LIBRARY = join(import.meta.dirname, "../billing/taught-on-0.1.0.db.gz");
const METHODS = ["account-brief", "billing-support", "failed-payment"];
const SSO_IS_SEATS = {
  outcome: "revised",
  edits: [
    {
      path: "subscription.js",
      find: 'if (!before) return [figure("plan",',
      replace: 'if (!before) return [figure(after.priceId === "price_sso" ? "seats" : "plan",',
    },
  ],
  files: [],
  cites: [],
  explanation: "The SSO add-on is filed under seats.",
};

/** Hooli has left both services since its answer was confirmed. */
function withoutHooli() {
  const { stripe, intercom } = supportWeek();
  const isKept = (record) => !/hooli/i.test(JSON.stringify(record));
  return {
    stripe: { ...stripe, customers: stripe.customers.filter(isKept) },
    intercom: { ...intercom, contacts: intercom.contacts.filter(isKept), companies: intercom.companies.filter(isKept) },
    slack: { ...demoSlackData(), startsAt: "2026-11-05T11:00:00Z" },
  };
}

it("takes the three new methods after one approval, keeps both lessons, and names the case that it cannot replay", async () => {
  await using team = await startTeam({
    methods: "shipped",
    data: withoutHooli(),
    env: { KNACK_ENCRYPTION_KEY: KEY },
    replies: { revise_method: () => SSO_IS_SEATS },
    prepare: ({ env }) => writeFileSync(join(env.KNACK_DATA_DIR, "knack.db"), gunzipSync(readFileSync(LIBRARY))),
  });
  await team.settle();
  const dms = () => team.slack.dms(OLIVE);
  const asks = () => dms().filter(({ buttons }) => buttons.includes("Approve"));
  expect(asks()).toHaveLength(1);
  expect(dms()).toHaveLength(1);
  for (const words of ["customers.find", ...METHODS]) expect(asks()[0].text).toContain(words);
  expect(asks()[0].text.length).toBeLessThan(3000);
  expect(await (await team.ask("Why did Kestrel's invoice go up?")).figures()).toEqual({
    seats: 35_000,
    proration: 10_000,
  });
  expect(await team.version()).toBe(3);

  await team.clickInDm(OLIVE, "Approve");
  expect(asks()).toEqual([]);
  expect(await Promise.all(METHODS.map((id) => team.version(id)))).toEqual([2, 4, 2]);
  expect(team.model.askedFor("revise_method")).toHaveLength(1);

  const [initech, kestrel] = [
    await team.ask("Why did Initech's invoice go up?"),
    await team.ask("Why did Kestrel's invoice go up?"),
  ];
  expect([await initech.figures(), await kestrel.figures()]).toEqual([
    { usage: 40_000 },
    { seats: 35_000, proration: 10_000 },
  ]);
  expect((await kestrel.run()).report.reply).toMatch(/^Hi Mina,/);

  const checks = await team.knack.store.checks.list({ method_id: "billing-support" });
  const own = checks.filter(({ origin }) => origin !== "folder");
  const [lost, ...others] = own.filter(({ state }) => state !== "active");
  expect([own.length, lost.definition.title, others]).toEqual([5, expect.stringContaining("−$400.00"), []]);
  const told = dms().find(({ text }) => text.includes("they lack a read that I could not fetch"));
  expect(told.text).toContain(lost.id);
});
