import { describe, expect, it } from "vitest";
import {
  caseFor,
  folderWith,
  INGRID,
  LUMPED,
  openShop,
  OWNER,
  readingParcel,
  revisionTo,
  RIGHT,
  splitInto,
} from "./shop.ts";

const checks = [caseFor(INGRID)];
const edit = (figures) => ({ ...folderWith(splitInto(figures)), checks });
const open = () => openShop({ ...folderWith(RIGHT), checks });
const onlyWhen = (condition) => `${condition} ? [part("goods"), part("postage")] : []`;
const problemsOf = ({ rows }, aspect) =>
  rows
    .filter((row) => row.aspect === aspect)
    .flatMap(({ problems }) => problems)
    .join("\n");

describe("replay in disguise", () => {
  it.each([
    ["id", 'order.id.endsWith("1001")'],
    ["name", 'order.buyer.startsWith("Ing")'],
    ["amount", "order.total === 4800"],
  ])("rejects a revision that knows the customer by their %s", async (_, condition) => {
    const verdict = await (await open()).propose(edit(onlyWhen(condition)));
    expect(verdict.state).toBe("rejected");
    expect(problemsOf(verdict, "disguise")).toMatch(/as another customer, with money × \d+: goods: expected/);
  });

  it("holds an assertion in disguise where the parent does, and not one that names the customer", async () => {
    const assert = ["paid", "Ingrid"].map((word) => ({
      that: `contains(report.summary, '${word}')`,
      otherwise: `no ${word}`,
    }));
    const folderOf = (script) => ({ ...folderWith(script), checks: [{ ...checks[0], expect: { assert } }] });
    const shop = await openShop(folderOf(RIGHT));
    const verdict = await shop.propose(
      folderOf(RIGHT.replace('" paid."', '(order.total === 4800 ? " paid." : " owes.")')),
    );
    expect(problemsOf(verdict, "disguise")).toMatch(/^as another customer, with money × \d+: no paid$/);
    expect((await shop.propose(folderOf(`// Tidied.\n${RIGHT}`))).state).toBe("promoted");
  });

  it("rejects right code that writes a customer's id down", async () => {
    const verdict = await (await open()).propose(edit('/* As on ord_Ax1001. */ [part("goods"), part("postage")]'));
    expect([verdict.state, problemsOf(verdict, "disguise")]).toEqual([
      "rejected",
      "its text holds a customer's id or personal details",
    ]);
  });

  it("is overruled by an owner's own edit, and the verdict says so", async () => {
    expect(await (await open()).propose(edit(onlyWhen('order.id.endsWith("1001")')), OWNER)).toMatchObject({
      state: "promoted",
      reasons: ["It fails in disguise, which an owner has overruled."],
    });
  });

  it("is not overruled by an owner who approved only a new tool", async () => {
    const memorised = readingParcel(folderWith(RIGHT), onlyWhen('parcel.id.endsWith("1001")'));
    const shop = await openShop(folderWith(LUMPED), {
      revise_method: [revisionTo(memorised), { outcome: "gave_up", files: [], cites: [], explanation: "No." }],
    });
    await (await shop.askAbout(INGRID)).reply("goods=41 postage=7");
    await shop.approve();
    expect(
      shop.slack
        .dms(OWNER.id)
        .map(({ text }) => text)
        .join(),
    ).toContain("was not promoted. It memorises a customer");
    expect(await shop.current()).toBe(1);
  });
});

describe("citations and the control, which not even an owner overrules", () => {
  it.each([
    ['{ ...part("postage"), cites: [] }', "cited", '"postage" cites no field'],
    [
      'part("postage", "postage", order.total - order.goods)',
      "control",
      "altering only ord_Ax1001.total moved a figure",
    ],
    [
      'part("postage", "postage", Math.abs(order.total - order.goods - order.postage) === 1 ? order.total - order.goods : order.postage)',
      "control",
      "must show as unexplained",
    ],
    [
      'part("postage", "postage", order.total - order.goods)',
      "cited",
      "ord_Ax1001.postage is cited, but altering it changes nothing",
    ],
  ])("rejects %s on its %s row", async (figure, aspect, problem) => {
    const verdict = await (await open()).propose(edit(`[part("goods"), ${figure}]`), OWNER);
    expect(verdict.state).toBe("rejected");
    expect(problemsOf(verdict, aspect)).toContain(problem);
  });
});
