// A small method that has nothing to do with billing, on tools of its own, so that each rule can be shown alone.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { z } from "zod";
import { Person } from "../../src/base/task.ts";
import { proposeFolder } from "../../src/manage/folders.ts";
import { folderFiles, recipeFiles, writeFiles } from "../../src/method/files.ts";
import { parseFolder } from "../../src/method/folder.ts";
import { Report } from "../../src/method/report.ts";
import { defineTool } from "../../src/method/tool.ts";
import { OLIVE, SAM, startTeam } from "../support/team.ts";

export const TEAMMATE = Person.parse({ id: SAM, name: "Sam Ortiz" });
export const OWNER = Person.parse({ id: OLIVE, name: "Olive Park", isAdmin: true });

const order = (id, buyer, goods, postage, rest = {}) => ({
  id,
  buyer,
  goods,
  postage,
  total: goods + postage,
  ...rest,
});
const ORDERS = [
  order("ord_Ax1001", "Ingrid Solberg", 4100, 700, {
    remark: "Ring Ingrid on +47 912 34 567, or write to warehouse@fjordpost.example.",
  }),
  order("ord_Bx1002", "Kwame Boateng", 8300, 900),
  order("ord_Cx1003", "Lucia Ferraro", 2900, 0),
  order("ord_Dx1004", "Mateo Quispe", 6100, 1300),
  order("ord_Ex1005", "Noor Haddad", 7700, 1700),
];
export const [INGRID, KWAME, LUCIA, MATEO, NOOR] = ORDERS.map(({ buyer }) => buyer);

/** The method's script, with these figures. They see the record as `order`, and `part` cites one of its fields. */
export const splitInto = (figures) => `export default function split({ order, parcel }) {
  const part = (key, field = key, amount = order[field]) =>
    ({ key, label: key, amount, currency: "usd", cites: [order.id + "." + field] });
  const figures = ${figures};
  const { key, ...total } = part("total");
  const unexplained = figures.reduce((rest, { amount }) => rest - amount, order.total);
  return { summary: order.buyer + " paid.", total, figures, unexplained };
}`;
export const RIGHT = splitInto('[part("goods"), part("postage")]');
/** It counts postage as goods. */
export const LUMPED = splitInto('[part("goods"), part("goods", "postage")]');

const METHOD = `id: orders
title: Break down an order
description: Breaks a buyer's order down into goods and postage.
routing:
  examples: [Break down the order, Break down the order for this buyer]
inputs:
  buyer: { description: The buyer., type: candidates, from: [name], required: true }
figures: { goods: Goods, postage: Postage }
steps:
  - { id: found, tool: shop.orders.find, confirms: buyer, args: { candidates: inputs.buyer } }
  - { id: split, script: split.js, args: { order: steps.found.order } }
  - { id: note, tool: shop.orders.note, args: { order: steps.found.order.id, report: steps.split } }
report: steps.split
`;
export const folderWith = (script) => parseFolder({ "method.yaml": METHOD, "split.js": script });

const matchOf = (found) => ({ label: found.buyer, value: found.id, order: found });

/** A case that comes in a folder. */
export function caseFor(buyer, figures) {
  const found = ORDERS.find((one) => one.buyer === buyer);
  const reads = [{ tool: "shop.orders.find", args: { candidates: [buyer] }, result: { matches: [matchOf(found)] } }];
  const task = { now: "2026-11-05T10:00:00.000Z", timeZone: "UTC", recalled: [] };
  const expect = { figures: figures ?? { goods: found.goods, postage: found.postage } };
  const fixture = { inputs: { buyer: [buyer] }, task, audience: "team", reads };
  return { kind: "case", name: found.id, title: `The order ${found.id}`, expect, fixture };
}

export const invariant = (name, that) => ({
  kind: "invariant",
  name,
  title: name,
  expect: { assert: [{ that, otherwise: `not ${name}` }] },
  scripts: {},
});

export const withScope = (folder, scope) => ({
  ...folder,
  profile: { ...folder.profile, scope: { ...folder.profile.scope, ...scope } },
});

/** The same folder, reading the postage from the order's parcel, which no earlier run has read. */
export function readingParcel(
  folder,
  figures = '[part("goods"), { ...part("postage"), amount: parcel.postage, cites: [parcel.id + ".postage"] }]',
) {
  const [found, split, note] = folder.recipe.steps;
  const parcel = { id: "parcel", tool: "shop.parcels.get", args: { order: "steps.found.order.id" } };
  const steps = [found, parcel, { ...split, args: { ...split.args, parcel: "steps.parcel" } }, note];
  return { ...folder, recipe: { ...folder.recipe, steps, scripts: { "split.js": splitInto(figures) } } };
}

/** A scripted reply that proposes this folder's version. */
export const revisionTo = ({ recipe }) => ({
  outcome: "revised",
  files: Object.entries(recipeFiles(recipe)).map(([path, content]) => ({ path, content })),
  cites: [],
  explanation: "It keeps postage apart.",
});

function shopTools(calls) {
  const fields = { ids: ["id", "value"], personal: ["buyer", "label"], money: ["goods", "postage", "total"] };
  const tool = (name, effect, shape, answer) =>
    defineTool({
      name,
      effect,
      fields,
      description: name,
      notes: "",
      isNote: effect === "write",
      input: z.strictObject(shape),
      async run(args) {
        calls.push(name);
        return answer(args);
      },
    });
  return [
    tool("shop.orders.find", "read", { candidates: z.array(z.string()) }, ({ candidates }) => ({
      matches: ORDERS.filter(({ buyer }) => candidates.includes(buyer)).map(matchOf),
    })),
    tool("shop.parcels.get", "read", { order: z.string() }, (args) => ({
      id: args.order.replace("ord_", "par_"),
      postage: ORDERS.find(({ id }) => id === args.order).postage,
    })),
    tool("shop.orders.note", "write", { order: z.string(), report: Report }, () => ({})),
  ];
}

export async function openShop(folder, replies) {
  const dir = await mkdtemp(join(tmpdir(), "knack-shop-"));
  onTestFinished(() => rm(dir, { recursive: true }));
  await writeFiles(dir, folderFiles(folder));
  const calls = [];
  const team = await startTeam({ methods: dir, tools: shopTools(calls), replies });
  onTestFinished(() => team[Symbol.asyncDispose]());
  const askAbout = (buyer) => team.ask(`Break down the order for ${buyer}`);
  return Object.assign(team, {
    askAbout,
    callsOf: (name) => calls.filter((call) => call === name).length,
    confirm: async (buyer) => (await askAbout(buyer)).click("Looks right"),
    propose: (edited, by = TEAMMATE) => proposeFolder(team.knack, edited, by, "An edit.").finally(team.settle),
    ownersDm: () => team.slack.dms(OLIVE).at(-1)?.text,
    approve: () => team.clickInDm(OLIVE, "Approve"),
    current: () => team.version("orders"),
    checks: async () =>
      Object.fromEntries(
        (await team.knack.store.checks.list()).map(({ definition, state }) => [definition.title, state]),
      ),
    /** Puts a newer folder in the methods directory. Resolves to what could not be installed. */
    async release(newer) {
      await rm(join(dir, "checks"), { recursive: true, force: true });
      await writeFiles(dir, folderFiles(newer));
      return team.app.install().finally(team.settle);
    },
  });
}
