import { expect, it } from "vitest";
import { recipeFiles } from "../../src/method/files.ts";
import { REPORT_GUIDE } from "../../src/method/guide.ts";
import { layOutReport, toText } from "../../src/method/render.ts";
import { Report } from "../../src/method/report.ts";
import { locateCitations } from "../../src/work/citations.ts";
import { compact } from "../../src/work/compact.ts";
import { call } from "../new-work/support.ts";
import { GIVES_UP } from "../support/revisions.ts";
import { HARBOR, startTeam } from "../support/team.ts";

const sizeOf = ({ text, tools }) => text.length + JSON.stringify(tools ?? []).length;
const timesIn = (request, text) => JSON.stringify(request.messages.concat(request.tools ?? [])).split(text).length - 1;

it("says each thing once, and keeps the agent loop's turns and the request for a revision short", async () => {
  const customer = "cus_Qa81kTzAcme01";
  const tools = [
    call("intercom.contacts.find", { candidates: ["Acme"] }),
    call("stripe.invoices.list", { customer }),
    call("stripe.invoices.get", { id: "in_Qa81kTzAcme01M11" }),
    call("knack.decline", { reason: "No record says." }),
  ];
  const route = () => ({ methodId: null, inputs: [] });
  await using team = await startTeam({ methods: "shipped", replies: { tools, route, revise_method: [GIVES_UP] } });
  await team.ask("How many coffees does Acme drink?");
  await (await team.ask(HARBOR)).reply("plan=0 usage=300");

  const turns = team.model.askedFor("tools");
  const [revision] = team.model.askedFor("revise_method");
  const files = Object.values(recipeFiles((await team.edition()).version.recipe)).join("");
  expect(sizeOf(turns[0])).toBeLessThan(12_500);
  expect(sizeOf(turns[2])).toBeLessThan(16_000);
  expect(sizeOf(revision) - files.length).toBeLessThan(18_500);

  const invoiceNotes = "A line is a proration if";
  expect([...turns, revision].map((request) => timesIn(request, invoiceNotes))).toEqual([0, 0, 1, 1, 1]);
  for (const { text } of [turns[0], revision]) expect(text).toContain(REPORT_GUIDE);
});

it("shows a record as how it differs from the one before, with a field that has gone", () => {
  const line = { kind: "subscription", price: { id: "price_seat", name: "Team seat", interval: "month" }, tax: null };
  const lines = [
    { ...line, id: "a", coupon: "STARTUP" },
    { ...line, id: "b", coupon: null },
  ];
  expect(JSON.parse(compact(lines))).toEqual([
    { kind: line.kind, price: line.price, id: "a", coupon: "STARTUP" },
    { "^": 1, id: "b", coupon: null },
  ]);
});

it("tells apart the results of one tool by their argument, and records by an id that the tool declares", () => {
  const reads = [
    { tool: "shop.stock", args: { sku: "A.1" }, result: { left: 4 } },
    { tool: "shop.stock", args: { sku: "B.2" }, result: { left: 9, bins: [{ bin_no: "N7", held: 2 }] } },
  ];
  const locate = locateCitations(reads, new Map([["shop.stock", { fields: { ids: ["bin_no"] } }]]));
  const valuesOf = (cite) => locate(cite).map(({ value }) => value);
  expect(["shop.stock.left", "shop.stock(B.2).left", "N7.held", "N8.held"].map(valuesOf)).toEqual([
    [4, 9],
    [9],
    [2],
    [],
  ]);
});

it("leaves out a section that is hidden, and only moves one that the layout names", () => {
  const report = Report.parse({ summary: "Fine.", facts: ["It was paid."], openQuestions: ["By whom?"] });
  expect(toText(layOutReport(report, { hide: ["facts"] }))).toBe("Fine.\nOpen questions:\n  - By whom?");
  expect(toText(layOutReport(report, { layout: ["openQuestions"] }))).toMatch(/By whom[^]*It was paid/);
});
