import { expect, it, onTestFinished } from "vitest";
import { z } from "zod";
import { exportFolder } from "../../src/manage/export.ts";
import { proposeFolder } from "../../src/manage/folders.ts";
import { requireClick } from "../../src/manage/methods.ts";
import { parseFolder } from "../../src/method/folder.ts";
import { defineTool } from "../../src/method/tool.ts";
import { answer, call } from "../new-work/support.ts";
import { MAYA, OLIVE, startTeam } from "../support/team.ts";
import { OWNER, TEAMMATE } from "./shop.ts";

const METHOD = "cancel-order";
const [TAUGHT, PENDING, DELIVERED] = ["W6979932", "W4417205", "W8835847"];
const GUARD =
  'if (order.status !== "pending" || order.total > 50000) return { stop: `Order ${order.id} is ${order.status}, so I did not cancel it.` };';
const SCRIPT = `export default ({ getOrder: order }) => {
  ${GUARD}
  return { summary: \`Order \${order.id} is pending.\` };
};`;

async function teachCancelling() {
  const statuses = { [TAUGHT]: "pending", [PENDING]: "pending", [DELIVERED]: "delivered" };
  const tool = (name, effect, run) =>
    defineTool({
      name: `shop.${name}`,
      effect,
      description: name,
      notes: "",
      fields: { ids: ["id"], personal: [], money: [] },
      input: z.strictObject({ order_id: z.string() }),
      run: async ({ order_id: id }) => run(id),
    });
  const tools = [
    tool("get_order", "read", (id) => ({ id, status: statuses[id], total: 4200 })),
    tool("cancel_pending_order", "write", (id) => ({ id, status: (statuses[id] = "cancelled") })),
  ];
  const turns = [
    call("shop.get_order", { order_id: TAUGHT }),
    call("shop.cancel_pending_order", { order_id: TAUGHT }),
    answer(SCRIPT, { uses: ["getOrder"], figures: {}, name: METHOD }),
  ];
  const description = {
    title: "Cancel an order",
    description: "Cancels it.",
    examples: ["Cancel order W1000001"],
    declines: [],
  };
  const route = ({ text }) => ({
    methodId: text.includes(METHOD) ? METHOD : null,
    inputs: [],
  });
  const team = await startTeam({ tools, replies: { tools: turns, route, describe_method: [description] } });
  onTestFinished(() => team[Symbol.asyncDispose]());
  await (await team.ask(`Cancel order ${TAUGHT}`)).click("Looks right");
  await team.clickInDm(OLIVE, "Approve");

  async function proposeGuard(guard) {
    const folder = parseFolder((await exportFolder(team.knack, await team.edition(METHOD))).files);
    const scripts = Object.entries(folder.recipe.scripts).map(([name, text]) => [
      name,
      text.replace(GUARD, () => guard),
    ]);
    const recipe = { ...folder.recipe, scripts: Object.fromEntries(scripts) };
    const verdict = await proposeFolder(team.knack, { ...folder, recipe }, TEAMMATE, "Simpler.");
    await team.settle();
    return verdict;
  }
  return Object.assign(team, { statuses, proposeGuard, ownersDm: () => team.slack.dms(OLIVE).at(-1).text });
}

it("keeps a taught write's click after the method is approved, and says in words what was done", async () => {
  const team = await teachCancelling();
  const thread = await team.ask(`Cancel order ${PENDING}`);
  expect((await thread.run()).method.id).toBe(METHOD);
  expect(thread.lastReply()).toContain(`Waiting for a click: cancel pending order in shop (order id: ${PENDING}).`);
  expect(team.statuses[PENDING]).toBe("pending");

  await thread.click("Go ahead");
  expect(team.statuses[PENDING]).toBe("cancelled");
  expect(thread.text()).toContain(`Done: cancel pending order in shop (order id: ${PENDING}).`);
  expect(thread.text()).not.toMatch(/Waiting|cancel_pending_order/);
});

it("writes without a click once an owner has lifted it, until an owner requires it again", async () => {
  const team = await teachCancelling();
  const welcome = team.slack.dms(OLIVE).findLast(({ buttons }) => buttons.includes("Write without a click"));
  await team.slack.click(MAYA, welcome, "Write without a click");
  await team.settle();
  expect((await team.edition(METHOD)).method.clickFor).toEqual(["shop.cancel_pending_order"]);

  await team.clickInDm(OLIVE, "Write without a click");
  expect((await team.ask(`Cancel order ${PENDING}`)).lastReply()).toContain("Done: cancel pending order");
  expect(team.statuses[PENDING]).toBe("cancelled");

  await requireClick(team.knack, METHOD, OWNER);
  await team.ask(`Cancel order ${TAUGHT}`);
  expect(team.statuses[TAUGHT]).toBe("pending");
});

it("shows an owner the delivered order that an edit without the guard would cancel", async () => {
  const team = await teachCancelling();
  expect((await team.ask(`Cancel order ${DELIVERED}`)).lastReply()).toContain("so I did not cancel it");

  expect((await team.proposeGuard("")).state).toBe("waiting");
  expect(team.ownersDm()).toContain("It writes where the current version does not: shop.cancel_pending_order.");
  expect(team.ownersDm()).toContain(`Stops: Order ${DELIVERED} is delivered, so I did not cancel it.`);
  expect(team.ownersDm()).toContain(`cancel pending order in shop (order id: ${DELIVERED})`);
  expect(await team.version(METHOD)).toBe(1);
});

it.each([
  ["is dropped", "", /if its (status|total) were/],
  [
    "lets another status through",
    GUARD.replace('order.status !== "pending"', '!["pending", "processed"].includes(order.status)'),
    /if its status were "processed"/,
  ],
  ["has a higher limit", GUARD.replace("50000", "90000"), /if its total were (50001|89999|90000)/],
])("finds a guard that %s on a neighbour of the taught case, when no run has stopped", async (_, guard, name) => {
  const team = await teachCancelling();
  const { state, reasons } = await team.proposeGuard(guard);
  expect([state, reasons[0]]).toEqual([
    "waiting",
    "It writes where the current version does not: shop.cancel_pending_order.",
  ]);
  expect(team.ownersDm()).toMatch(name);
});

it("shows an owner where a stricter guard would stop, and does not say that it writes more", async () => {
  const team = await teachCancelling();
  const { reasons } = await team.proposeGuard(GUARD.replace("> 50000", ">= 50000"));
  expect(reasons[0]).toBe("It answers differently on records that are one field away from a case.");
  expect(team.ownersDm()).toContain("if its total were 50000");
});
