import { expect, it } from "vitest";
import { z } from "zod";
import { demoIntercomData } from "../../src/demo/intercom/index.ts";
import { writeFiles } from "../../src/method/files.ts";
import { defineTool } from "../../src/method/tool.ts";
import { tempDir } from "../store/site.ts";
import { ACME, HARBOR, JUNIPER, startTeam } from "../support/team.ts";

it("finds the id under whatever name a workspace gives it, and still answers a contact without it", async () => {
  await using team = await startTeam({ data: { intercom: demoIntercomData({ attribute: "Billing ref (legacy)" }) } });
  await team.ask(ACME);
  await team.ask(HARBOR);
  expect(team.searches()).toBe(1);

  expect(await (await team.ask(JUNIPER)).figures()).toEqual({ seats: 36_000 });
  expect(team.searches()).toBe(2);
});

// A parcel tracker: a chain of single calls with a script in it, where billing has a search and an `each`.
const PARCELS = `
id: parcel
title: Track a parcel
description: Says where the parcel of an order is.
routing:
  examples: [Where is the parcel for this order?, Track the parcel of this order, Where is the order?]
inputs:
  order: { description: The order's number, type: candidates, from: [code], required: true }
steps:
  - { id: order, tool: shop.order, args: { number: "inputs.order[0]" } }
  - { id: depot, tool: shop.depot, args: { region: steps.order.region } }
  - { id: manifest, tool: shop.manifest, args: { depot: steps.depot.name } }
  - { id: entry, script: find.js, args: { entries: steps.manifest.entries, number: steps.order.number } }
  - { id: parcel, tool: shop.parcel, args: { code: steps.entry.code } }
report: "{ summary: join(' ', ['It is', steps.parcel.where]) }"
`;

async function parcelTeam(orders, method = PARCELS) {
  const calls = [];
  const tool = (name, input, run) =>
    defineTool({
      name,
      input: z.strictObject({ [input]: z.string() }),
      description: name,
      effect: "read",
      notes: "",
      fields: { ids: [], personal: [], money: [] },
      run: async (args) => (calls.push(name), run(args[input])),
    });
  const tools = [
    tool("shop.order", "number", (number) => ({ number, region: "north", ...orders[number].shown })),
    tool("shop.depot", "region", () => ({ name: "Leeds" })),
    tool("shop.manifest", "depot", () => ({
      entries: Object.entries(orders).map(([number, { code }]) => ({ number, code })),
    })),
    tool("shop.parcel", "code", (code) => ({
      where: Object.values(orders).find((order) => order.code === code)?.where ?? "lost",
    })),
  ];
  const methods = tempDir();
  const find = "export default ({ entries, number }) => entries.find((entry) => entry.number === number);";
  await writeFiles(methods, { "method.yaml": method, "find.js": find });
  const team = await startTeam({ methods, tools });
  const track = async (number) => {
    calls.length = 0;
    const answer = (await team.ask(`Where is the parcel for order ${number}?`)).replies()[0].text;
    return [answer.split("\n")[0], [...calls]];
  };
  return Object.assign(team, { track });
}

const LONG_WAY = ["shop.order", "shop.depot", "shop.manifest", "shop.parcel"];

it("shortens a method of another shape that has nothing to do with billing, and keeps its long way as the fallback", async () => {
  await using team = await parcelTeam({
    "ORD-1001": { code: "ZX81734620GB", where: "in York", shown: { labels: [{ barcode: "ZX81734620GB" }] } },
    "ORD-1002": { code: "ZX55102938GB", where: "in Hull", shown: { labels: [{ barcode: "ZX55102938GB" }] } },
    "ORD-1003": { code: "ZX90017263GB", where: "in Bath" },
    "ORD-1004": {
      code: "ZX11223344GB",
      where: "in Ayr",
      shown: { labels: [{ barcode: "ZX00000001GB" }, { barcode: "ZX11223344GB" }] },
    },
  });

  expect(await team.track("ORD-1001")).toEqual(["It is in York", LONG_WAY]);
  expect(await team.track("ORD-1002")).toEqual(["It is in Hull", ["shop.order", "shop.parcel"]]);
  expect(await team.track("ORD-1003")).toEqual(["It is in Bath", LONG_WAY]);
  expect(await team.track("ORD-1004")).toEqual(["It is in Ayr", LONG_WAY]);
});

it("does not bind on a value that could match by chance", async () => {
  await using team = await parcelTeam({ "ORD-1001": { code: "7", where: "in York", shown: { itemCount: "7" } } });
  await team.track("ORD-1001");

  expect(await team.version("parcel")).toBe(1);
});

it("drops a shortcut that would have changed an earlier answer", async () => {
  await using team = await parcelTeam({
    "ORD-1001": { code: "ZX55102938GB", where: "in Hull", shown: { firstLabel: "ZX00000001GB" } },
    "ORD-1002": { code: "ZX81734620GB", where: "in York", shown: { firstLabel: "ZX81734620GB" } },
  });
  await team.track("ORD-1001");
  await team.track("ORD-1002");

  expect(await team.version("parcel")).toBe(1);
  expect((await team.knack.store.verdicts.list({ state: "rejected" }))[0].reasons.join()).toContain("same answers");
});
