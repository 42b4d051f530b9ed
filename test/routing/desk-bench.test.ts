import { expect, it } from "vitest";
import { play } from "../../bench/desk/play.ts";
import { generate } from "../../bench/desk/requests.ts";
import { diceFor } from "../../bench/support/dice.ts";
import { startScriptedModel } from "../support/scripted-model.ts";

it("tells a right answer from a wrong one, a needless question and a missing reply of the model", async () => {
  const wordings = [
    { kind: "follow_paid", text: "Why did {customer}'s bill go up?", reply: "Did they pay it?" },
    { kind: "refund_status", text: "Why did {customer}'s bill go up?" },
    { kind: "near_miss", text: "How much does {customer} owe?" },
    { kind: "bill_change", text: "Why did their invoice go up?" },
    { kind: "no_customer", text: "Why did their invoice go up?" },
    { kind: "brief", text: "Brief me on {customer} before my call in Lisbon." },
  ];
  const { space, requests } = generate(wordings, diceFor("test"));
  await using model = await startScriptedModel({
    route: ({ text }) => (text.includes("Lisbon") ? undefined : { methodId: "billing-support", inputs: [] }),
  });
  const results = await play(space, requests, { baseUrl: model.url, model: "scripted", timeoutMs: 60_000 });
  expect(results.map(({ outcome }) => outcome)).toEqual([
    "right",
    "wrong",
    "wrong",
    "missed",
    "right",
    "no model reply",
  ]);
  expect(results.map(({ modelCalls }) => modelCalls)).toEqual([0, 0, 0, 0, 0, 1]);
});
