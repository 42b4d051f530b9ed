import { expect, it } from "vitest";
import { audit } from "../../src/check/audit.ts";
import { isFailing } from "../../src/check/table.ts";
import { exportFolder } from "../../src/manage/export.ts";
import { entryFor } from "../../src/library/suite.ts";
import { parseFolder } from "../../src/method/folder.ts";
import { ACME, HARBOR, JUNIPER, startTeam } from "../support/team.ts";
import { folderWith, INGRID, KWAME, openShop, RIGHT } from "./shop.ts";

/** The export as text, and its recorded cases checked alone, with no model and no service. */
async function exported(team, id) {
  const { files, withheld } = await exportFolder(team.knack, await team.edition(id));
  const folder = parseFolder(files, team.knack.tools);
  const own = folder.checks.filter(
    ({ kind, name }) => kind === "invariant" || /^(confirmation|correction)-/.test(name),
  );
  const suite = own.map((check) => entryFor(id, check, ""));
  const rows = await audit({ ...team.knack, model: undefined }, folder.recipe, suite, []);
  const text = Object.entries(files)
    .filter(([path]) => /(confirmation|correction)-/.test(path))
    .join("\n");
  return {
    folder,
    withheld,
    text,
    failing: rows.filter(isFailing),
    cases: rows.filter(({ aspect }) => aspect === "case").length,
  };
}

it("exports billing and briefing cases that pass, with no customer's name, address or id in them", async () => {
  await using team = await startTeam({ methods: "shipped" });
  for (const text of [ACME, HARBOR, JUNIPER, "Brief me on Acme before my call"])
    await (await team.ask(text)).click("Looks right");
  for (const [id, cases] of [
    ["billing-support", 3],
    ["account-brief", 1],
  ]) {
    const { text, ...result } = await exported(team, id);
    expect({ cases: result.cases, failing: result.failing }).toEqual({ cases, failing: [] });
    expect(
      text.match(/.{0,40}(acme|harbor|juniper|dana|whitfield|theo\b|priya|qa81k|rb27m|sc39n|6720c1a4e5b3).{0,20}/gi),
    ).toBeNull();
  }
});

it("renames details in free text, in assertions and in what a model step was shown, and keeps a DM's case behind", async () => {
  const folder = folderWith(RIGHT);
  folder.recipe.steps.splice(1, 0, {
    id: "urgent",
    prompt: "Is this remark urgent?",
    args: { remark: "steps.found.order.remark", buyer: "steps.found.order.buyer" },
    result: { isUrgent: "boolean" },
  });
  const shop = await openShop(folder, { method_step: () => ({ isUrgent: false }) });
  await (await shop.ask(`Break down the order for ${INGRID}, or was it Torvald Nygaard?`)).click("Looks right");
  await (await shop.dm(`Break down the order for ${KWAME}`)).click("Looks right");
  const { checks } = shop.knack.store;
  const [check] = await checks.list();
  check.definition.expect.assert = [
    { that: "contains(report.summary, 'Ingrid')", otherwise: `it must name ${INGRID}` },
  ];
  await checks.put(check.id, check);

  const { text, folder: copy, ...result } = await exported(shop, "orders");
  expect(result).toEqual({ withheld: 1, cases: 1, failing: [] });
  expect(text.match(/ingrid|solberg|torvald|nygaard|912 34|fjordpost|warehouse|Ax1001|kwame/gi)).toBeNull();
  expect(await shop.propose(copy)).toMatchObject({ state: "promoted", adds: [], retires: [] });
});
