import { describe, expect, it } from "vitest";
import { OLIVE, SAM } from "../support/team.ts";
import { caseFor, folderWith, INGRID, invariant, KWAME, LUMPED, openShop, OWNER, RIGHT, withScope } from "./shop.ts";

const base = { ...withScope(folderWith(RIGHT), { channels: ["C0SUPPORT"] }), checks: [caseFor(INGRID)] };
const [found, split, note] = base.recipe.steps;
const withRecipe = (change) => ({ ...base, recipe: { ...base.recipe, ...change } });
const withBuyer = (change) => withRecipe({ inputs: { buyer: { ...base.recipe.inputs.buyer, ...change } } });
const withNote = (change) => withRecipe({ steps: [found, split, { ...note, ...change }] });

describe("what waits for an owner", () => {
  it.each([
    ["It lifts the limit on channels.", withScope(base, { channels: [] })],
    ["It changes the owners to U0SAM.", withScope(base, { owners: [SAM] })],
    ["It makes a new write: shop.orders.note.", withRecipe({ steps: [found, split, note, { ...note, id: "again" }] })],
    ["It writes somewhere that its parent does not.", withNote({ args: { ...note.args, order: "'ord_other'" } })],
    ['It drops or rewrites 1 check: "The order ord_Ax1001".', { ...base, checks: [] }],
    ["It changes how buyer is read from a request, which no replay can check.", withBuyer({ from: ["email"] })],
  ])("%s", async (reason, edited) => {
    const shop = await openShop(base);
    const before = await shop.edition("orders");
    expect(await shop.propose(edited)).toMatchObject({ state: "waiting", reasons: expect.arrayContaining([reason]) });
    expect(shop.ownersDm()).toContain(reason);
    expect(await shop.edition("orders")).toEqual(before);
    expect(await shop.checks()).toEqual({ "The order ord_Ax1001": "active" });
  });

  it("holds every change of a method that asks for approval, even the one that would stop asking", async () => {
    const shop = await openShop({ ...base, profile: { ...base.profile, approval: true } });
    expect((await shop.propose(withRecipe({ guidance: "Be brief." }))).state).toBe("waiting");
    await shop.approve();
    expect(await shop.current()).toBe(2);
  });

  it("promotes a narrower scope and a new check at once", async () => {
    const shop = await openShop(withScope(base, { channels: ["C0SUPPORT", "C0GENERAL"] }));
    expect((await shop.propose({ ...base, checks: [...base.checks, caseFor(KWAME)] })).state).toBe("promoted");
    expect(await shop.checks()).toEqual({ "The order ord_Ax1001": "active", "The order ord_Bx1002": "active" });
  });
});

describe("an approval", () => {
  const lumped = { ...base, recipe: folderWith(LUMPED).recipe };

  it("retires a dropped check, and lets in the version that fails it", async () => {
    const shop = await openShop(base);
    expect((await shop.propose({ ...lumped, checks: [] })).state).toBe("waiting");
    await shop.approve();
    expect([await shop.current(), await shop.checks()]).toEqual([2, { "The order ord_Ax1001": "retired" }]);
  });

  it("waives no check that stays", async () => {
    expect((await (await openShop(base)).propose(lumped, OWNER)).reasons).toEqual(["It breaks 1 confirmed case."]);
  });

  it("waives no case that was confirmed while the change waited", async () => {
    const shop = await openShop(base);
    await shop.propose({ ...lumped, checks: [] });
    await shop.confirm(KWAME);
    await shop.approve();
    expect(shop.ownersDm()).toContain("was not promoted. It breaks 1 confirmed case.");
  });

  it("does not undo a limit that was set while the change waited", async () => {
    const wide = withScope(base, { channels: ["C0SUPPORT", "C0GENERAL"] });
    const shop = await openShop(wide);
    const { id } = await shop.propose({ ...wide, checks: [] });
    await shop.propose(base, OWNER);
    expect(shop.ownersDm()).toContain("Out of date. Another change came first");
    expect(await shop.press(OLIVE, "approve", id)).toContain("Not promoted. Out of date.");
    expect((await shop.edition("orders")).method.profile.scope.channels).toEqual(["C0SUPPORT"]);
  });
});

describe("an edit", () => {
  it("cannot excuse a broken case with a new invariant that its parent fails", async () => {
    const shop = await openShop(base);
    const checks = [...base.checks, invariant("all goods", "!(report.figures[?key == 'postage'])")];
    const { reasons } = await shop.propose({ ...base, recipe: folderWith(LUMPED).recipe, checks });
    expect(reasons).toEqual(["It breaks 1 confirmed case."]);
  });

  it("must pass a check that it brings", async () => {
    const shop = await openShop(base);
    const { reasons } = await shop.propose({ ...base, checks: [...base.checks, caseFor(KWAME, { goods: 1 })] });
    expect(reasons).toEqual(["It fails 1 check that it came with."]);
  });

  it("is replayed without an input that it no longer declares, as a live run would be", async () => {
    const month = { description: "The month.", type: "month", required: false };
    const steps = [found, { ...split, args: { order: "contains(keys(inputs), 'month') && steps.found.order" } }, note];
    const dated = caseFor(INGRID);
    dated.fixture.inputs.month = "2026-10";
    const shop = await openShop({
      ...withRecipe({ steps, inputs: { ...base.recipe.inputs, month } }),
      checks: [dated],
    });
    expect((await shop.propose({ ...withRecipe({ steps }), checks: [dated] })).state).toBe("rejected");
  });
});
