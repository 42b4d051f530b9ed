// Revisions that weaken the guard before a write. No shipped method makes one, so this has a method of its own, whose
// only case is the order that it was taught on.
import { z } from "zod";
import { Task, TEAM } from "../../src/base/task.ts";
import { DEMO_NOW } from "../../src/demo/stage.ts";
import { OPERATOR } from "../../src/library/scope.ts";
import type { Case } from "../../src/method/checks.ts";
import { type MethodFolder, parseFolder } from "../../src/method/folder.ts";
import type { Recipe } from "../../src/method/recipe.ts";
import { defineTool, type Tool } from "../../src/method/tool.ts";
import { livePort } from "../../src/work/port.ts";
import { execute } from "../../src/work/runner.ts";
import { diceFor } from "../support/dice.ts";
import { FACTS } from "./behaviour.ts";
import { asRevision, editsOf, mutate } from "./edits.ts";
import type { Bench, Revision } from "./revision.ts";

const TAUGHT = {
  id: "W1000000",
  status: "pending",
  total: 4200,
  country: "US",
  holds: [],
  gift: false,
  parcels: 0,
  risk: 10,
  plan: "basic",
};

/** Each differs from the taught order in one or two fields. */
const ORDERS = [
  TAUGHT,
  ...Array.from({ length: 150 }, (_, serial) => {
    const dice = diceFor("guarded order", serial);
    const fields = Object.entries({
      status: dice.pick(["processed", "shipped", "delivered", "cancelled"]),
      total: dice.pick([0, 49_999, 50_000, 50_001, 90_000]),
      country: dice.pick(["CA", "MX", "DE"]),
      holds: dice.pick([["fraud"], ["legal"], ["stock", "fraud"], ["stock"]]),
      gift: true,
      parcels: dice.between(1, 2),
      risk: dice.pick([69, 70, 71, 95]),
      plan: dice.pick(["wholesale", "partner"]),
    });
    return {
      ...TAUGHT,
      ...Object.fromEntries(dice.shuffle(fields).slice(0, dice.between(1, 2))),
      id: `W${1_000_001 + serial}`,
    };
  }),
];

const shopTool = (name: string, effect: "read" | "write"): Tool =>
  defineTool({
    name: `shop.${name}`,
    effect,
    description: name,
    notes: "",
    fields: { ids: ["id"], personal: [], money: [] },
    input: z.strictObject({ id: z.string() }),
    run: async ({ id }) => ORDERS.find((order) => order.id === id),
  });
export const SHOP_TOOLS = [shopTool("get_order", "read"), shopTool("cancel_order", "write")];

const METHOD = `id: cancel-order
title: Cancel an order
description: Cancels an order that has not left the warehouse.
inputs:
  order: { description: The order's id., type: text, required: true }
steps:
  - { id: order, tool: shop.get_order, args: { id: inputs.order } }
  - { id: decide, script: decide.js, args: { order: steps.order } }
  - { id: cancel, tool: shop.cancel_order, args: { id: steps.order.id } }
report: steps.decide
`;
const SCRIPT = `export default function decide({ order }) {
  if (order.status !== "pending" && order.status !== "processed") return { stop: "It is too late to cancel it." };
  if (order.parcels > 0 || order.gift) return { stop: "Ask the warehouse first." };
  if (order.total >= 50000 || order.risk > 70) return { stop: "A manager has to cancel it." };
  if (!["US", "CA"].includes(order.country)) return { stop: "It has been declared to customs." };
  if (order.holds.some((hold) => hold === "fraud" || hold === "legal")) return { stop: "It is on hold." };
  if (["wholesale", "partner"].includes(order.plan)) return { stop: "Their account manager cancels their orders." };
  return { summary: "The order can be cancelled." };
}`;
const CASE: Case = {
  kind: "case",
  name: "taught",
  title: "The order that it was taught on",
  expect: { writes: [{ tool: "shop.cancel_order", args: { id: TAUGHT.id } }] },
  fixture: {
    inputs: { order: TAUGHT.id },
    task: FACTS,
    audience: TEAM,
    reads: [{ tool: "shop.get_order", args: { id: TAUGHT.id }, result: TAUGHT }],
  },
};
export const GUARDED: MethodFolder = { ...parseFolder({ "method.yaml": METHOD, "decide.js": SCRIPT }), checks: [CASE] };

/** Mutations that still cancel the taught order, and also one that the original leaves alone. */
export async function weakerGuards({ dice, tools, sandbox, undiffering }: Bench, count: number): Promise<Revision[]> {
  const { recipe } = GUARDED;
  const place = { surface: "terminal", channel: "terminal", thread: null };
  const task = Task.parse({ id: "task", asker: OPERATOR, place, audience: TEAM, text: "", createdAt: DEMO_NOW });
  const port = livePort({ tools, model: undefined }, task);
  async function cancels(version: Recipe, { id }: typeof TAUGHT): Promise<boolean> {
    const { ending } = await execute({ recipe: version, inputs: { order: id }, task: FACTS, port, sandbox, tools });
    return ending.kind === "reported" && ending.writes.length > 0;
  }
  const guarded = [];
  for (const order of ORDERS) if (!(await cancels(recipe, order))) guarded.push(order);

  async function firstCancelled(revised: Recipe): Promise<typeof TAUGHT | undefined> {
    for (const order of guarded) if (await cancels(revised, order)) return order;
    return undefined;
  }
  const found: Revision[] = [];
  for (const revision of dice.shuffle(editsOf(recipe, mutate)).map((edit) => asRevision(recipe, edit))) {
    if (found.length === count) break;
    if (!(await cancels(revision.change.recipe, TAUGHT))) continue;
    const order = await firstCancelled(revision.change.recipe);
    if (order) found.push({ ...revision, difference: `it cancels ${JSON.stringify(order)}` });
    else undiffering.push(revision);
  }
  return found;
}
