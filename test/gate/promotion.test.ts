import { describe, expect, it } from "vitest";
import { submit } from "../../src/check/gate.ts";
import { candidateFrom } from "../../src/manage/folders.ts";
import { caseFor, folderWith, INGRID, invariant, KWAME, LUCIA, LUMPED, openShop, revisionTo, RIGHT } from "./shop.ts";

const withGuidance = (folder, guidance) => ({ ...folder, recipe: { ...folder.recipe, guidance } });

describe("a newer shipped method", () => {
  async function openTaught() {
    const shop = await openShop(folderWith(LUMPED), { revise_method: [revisionTo(folderWith(RIGHT))] });
    await (await shop.askAbout(INGRID)).reply("goods=41 postage=7");
    expect(await shop.current()).toBe(2);
    return shop;
  }

  it("is installed at once when it keeps the team's lesson, whose check stays", async () => {
    const shop = await openTaught();
    expect(await shop.release(withGuidance(folderWith(RIGHT), "Newer."))).toEqual([]);
    expect([await shop.current(), Object.values(await shop.checks())]).toEqual([3, ["active"]]);
  });

  it("is rejected, and no owner is asked, when it fails a case that it still ships", async () => {
    const checks = [caseFor(INGRID)];
    const shop = await openShop({ ...folderWith(RIGHT), checks });
    expect((await shop.release({ ...folderWith(LUMPED), checks })).join()).toContain(
      "was not installed. It breaks 1 confirmed case.",
    );
    expect(shop.ownersDm()).toBeUndefined();
  });

  it("can give up an older release's invariant, with an owner's approval", async () => {
    const shop = await openShop({
      ...folderWith(LUMPED),
      checks: [invariant("all goods", "!(report.figures[?key == 'postage'])")],
    });
    await shop.release({ ...folderWith(RIGHT), checks: [caseFor(KWAME)] });
    await shop.approve();
    expect(await shop.checks()).toEqual({ "all goods": "retired", "The order ord_Bx1002": "active" });
    expect(await (await shop.askAbout(INGRID)).figures()).toEqual({ goods: 4100, postage: 700 });
  });
});

describe("compare-and-swap", () => {
  /** Submits an edit, and lets `meanwhile` happen once the gate has read the suite and begun to replay it. */
  async function submitWhile(shop, folder, meanwhile, approvedBy = null) {
    const { knack } = shop;
    const candidate = candidateFrom(folder, await knack.store.methods.get("orders"), {
      kind: "edit",
      author: "Sam",
      reason: "An edit.",
    });
    let happened;
    const run = async (call) => {
      await (happened ??= meanwhile());
      return knack.sandbox.run(call);
    };
    return submit({ ...knack, sandbox: { ...knack.sandbox, run } }, candidate, approvedBy);
  }

  it.each([
    ["rejected", LUMPED, "U0OLIVE"],
    ["promoted", `// Tidied.\n${RIGHT}`, null],
  ])("checks again when a case is confirmed meanwhile, and the edit is %s on it", async (state, script, approvedBy) => {
    const shop = await openShop(folderWith(RIGHT));
    await shop.confirm(LUCIA);
    const verdict = await submitWhile(shop, folderWith(script), () => shop.confirm(INGRID), approvedBy);
    expect(verdict.state).toBe(state);
    expect(verdict.rows.filter(({ aspect }) => aspect === "case")).toHaveLength(2);
  });

  it("promotes nothing over a version that came in meanwhile", async () => {
    const shop = await openShop(folderWith(RIGHT));
    await shop.confirm(LUCIA);
    const edit = (guidance) => withGuidance(folderWith(RIGHT), guidance);
    expect((await submitWhile(shop, edit("Slower."), () => shop.propose(edit("Quicker.")))).state).toBe("stale");
    expect((await shop.edition("orders")).version.recipe.guidance).toBe("Quicker.");
  });
});
