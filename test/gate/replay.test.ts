import { describe, expect, it } from "vitest";
import { OLIVE } from "../support/team.ts";
import {
  caseFor,
  folderWith,
  INGRID,
  KWAME,
  LUCIA,
  LUMPED,
  MATEO,
  NOOR,
  openShop,
  readingParcel,
  revisionTo,
  RIGHT,
  splitInto,
  withScope,
} from "./shop.ts";

const PARCELS = "shop.parcels.get";
const withParcelsInScope = (script) => withScope(folderWith(script), { tools: [PARCELS] });

describe("a read that a fixture lacks", () => {
  it("is fetched once however many revisions need it, kept as late, and no write is sent", async () => {
    const shop = await openShop(withParcelsInScope(RIGHT));
    await shop.confirm(INGRID);
    const wrong = await shop.propose(readingParcel(withParcelsInScope(RIGHT), '[part("goods")]'));
    const right = await shop.propose(readingParcel(withParcelsInScope(RIGHT)));

    expect([wrong.state, right.state]).toEqual(["rejected", "promoted"]);
    expect([PARCELS, "shop.orders.find", "shop.orders.note"].map(shop.callsOf)).toEqual([1, 1, 0]);
    const [{ fixture }] = await shop.knack.store.fixtures.list();
    expect(fixture.reads.filter(({ isLate }) => isLate).map(({ tool }) => tool)).toEqual([PARCELS]);
  });

  it("is not fetched outside the scope until an owner, asked by DM, has approved the tool", async () => {
    const shop = await openShop(folderWith(LUMPED), { revise_method: [revisionTo(readingParcel(folderWith(RIGHT)))] });
    const thread = await shop.askAbout(INGRID);
    await thread.reply("goods=41 postage=7");
    expect(shop.callsOf(PARCELS)).toBe(0);
    expect(shop.ownersDm()).toContain(`It may use new tools: ${PARCELS}.`);
    expect(await shop.current()).toBe(1);

    await shop.approve();
    expect(await shop.current()).toBe(2);
    expect(await thread.run()).toMatchObject({ attributedTo: null, method: { version: 2 } });
  });

  it("is not fetched for a release's new tool either", async () => {
    const shop = await openShop(folderWith(RIGHT));
    await shop.confirm(INGRID);
    const [problem] = await shop.release(readingParcel(folderWith(RIGHT)));
    expect(problem).toContain("It may use new tools");
    expect(problem).not.toContain("would lose");
    expect(shop.callsOf(PARCELS)).toBe(0);
  });

  it("leaves a folder's case inconclusive, which blocks", async () => {
    const folder = { ...withParcelsInScope(RIGHT), checks: [caseFor(INGRID)] };
    const shop = await openShop(folder);
    const { state, reasons, rows } = await shop.propose(readingParcel(folder));
    expect([state, shop.callsOf(PARCELS)]).toEqual(["rejected", 0]);
    expect(reasons.join()).toContain("could not be replayed, for want of a read");
    expect(rows[0]).toMatchObject({ before: "pass", after: "inconclusive" });
  });

  it("does not matter where the case's expectations hold anyway", async () => {
    const folder = { ...withParcelsInScope(RIGHT), checks: [caseFor(INGRID)] };
    const shop = await openShop(folder);
    const { rows } = await shop.propose(readingParcel(folder, '[part("goods"), part("postage")]'));
    expect(rows[0]).toMatchObject({ before: "pass", after: "pass" });
  });

  it("blocks nothing where the parent's row is inconclusive too", async () => {
    const folder = readingParcel(folderWith(RIGHT));
    const shop = await openShop(folder);
    await shop.confirm(INGRID);
    const { store } = shop.knack;
    const [{ id, fixture }] = await store.fixtures.list();
    await store.fixtures.put(id, { id, runId: null, fixture: { ...fixture, reads: fixture.reads.slice(0, 1) } });

    const { state, rows } = await shop.propose({ ...folder, recipe: { ...folder.recipe, guidance: "Be brief." } });
    expect(rows[0]).toMatchObject({ before: "inconclusive", after: "inconclusive" });
    expect(state).toBe("promoted");
  });
});

describe("what binds", () => {
  it("rejects a revision that mends two cases and breaks one", async () => {
    const shop = await openShop(folderWith(LUMPED));
    await shop.confirm(LUCIA);
    for (const [buyer, text] of [
      [INGRID, "goods=41 postage=7"],
      [KWAME, "goods=83 postage=9"],
    ])
      await (await shop.askAbout(buyer)).reply(text);
    const { reasons, rows } = await shop.propose(
      folderWith(splitInto('order.postage ? [part("goods"), part("postage")] : []')),
    );
    expect(reasons).toEqual(["It breaks 1 confirmed case."]);
    expect(rows.filter(({ before, after }) => before === "fail" && after === "pass")).toHaveLength(2);
  });

  it("reports a changed answer that nobody confirmed, and lets an owner allow it", async () => {
    const shop = await openShop(folderWith(LUMPED));
    const { id } = await (await shop.askAbout(INGRID)).run();
    expect(await shop.propose(folderWith(RIGHT))).toMatchObject({
      state: "waiting",
      changedAnswers: [{ runId: id, before: { goods: 4800 }, after: { goods: 4100, postage: 700 } }],
    });
  });

  it("holds a past run that nobody confirmed to the invariants", async () => {
    const shop = await openShop(folderWith(RIGHT));
    await shop.askAbout(INGRID);
    const { reasons } = await shop.propose(folderWith(splitInto('[part("goods"), part("freight", "postage")]')));
    expect(reasons).toEqual(["It breaks an invariant."]);
  });
});

describe("a proposer", () => {
  // It passes the correction, whose postage is the smallest, and fails every other case that has postage.
  const BREAKS_OTHERS = revisionTo(
    folderWith(splitInto('order.postage > 800 ? [] : [part("goods"), part("postage")]')),
  );
  const goodsOnly = (buyer, goods) => ({
    ...caseFor(buyer),
    expect: { assert: [{ that: "report.figures", otherwise: `no ${goods}` }] },
  });

  it("learns only that a hidden case failed, and the same cases stay hidden on each try", async () => {
    const checks = [goodsOnly(KWAME, "kettle"), goodsOnly(MATEO, "mirror"), goodsOnly(NOOR, "napkins")];
    const shop = await openShop({ ...folderWith(LUMPED), checks }, { revise_method: () => BREAKS_OTHERS });
    await (await shop.askAbout(INGRID)).reply("goods=41 postage=7");

    const { text } = shop.model.askedFor("revise_method").at(-1);
    const hidden = checks.filter((check) => !text.includes(check.expect.assert[0].otherwise));
    expect(hidden).toHaveLength(1);
    expect(text.match(/A hidden check \(case\): fail/g)).toHaveLength(2);
    expect(text.match(/^- The order/gm)).toHaveLength(4);
    expect(await shop.current()).toBe(1);
  });

  it("is told nothing of a case that was recorded in a DM", async () => {
    const shop = await openShop(folderWith(LUMPED), { revise_method: () => revisionTo(folderWith(RIGHT)) });
    for (const buyer of [KWAME, MATEO, NOOR])
      await (await shop.dm(`Break down the order for ${buyer}`)).click("Looks right");
    const thread = await shop.askAbout(INGRID);
    await thread.reply("goods=41 postage=7");

    const told = shop.model.askedFor("revise_method").at(-1).text;
    expect(told.match(/A hidden check \(case\): fail/g)).toHaveLength(6);
    for (const text of [told, thread.text(), ...shop.slack.dms(OLIVE).map((dm) => dm.text)])
      expect(text).not.toMatch(/Kwame|Mateo|Noor|\$(92|74|94)\.00/);
  });

  it("cannot touch the scope or the suite", async () => {
    const { files, ...reply } = revisionTo(folderWith(RIGHT));
    const revise_method = [
      { ...reply, files: [...files, { path: "checks/one.yaml", content: "kind: case" }] },
      { ...reply, files: [{ ...files[0], content: `${files[0].content}scope: { owners: [U0SAM] }\n` }, files[1]] },
      { ...reply, outcome: "gave_up", files: [] },
    ];
    const shop = await openShop(folderWith(LUMPED), { revise_method });
    await (await shop.askAbout(INGRID)).reply("goods=41 postage=7");
    const { text } = shop.model.askedFor("revise_method").at(-1);
    expect(text).toContain("checks/one.yaml: only method.yaml and .js files beside it can be changed");
    expect(text).toMatch(/method\.yaml:\d+.*scope/);
    expect(await shop.current()).toBe(1);
  });
});
