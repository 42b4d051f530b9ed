import { expect, it } from "vitest";
import { giveHeadStart } from "../../src/work/head-start.ts";

const tools = new Map([
  ["read", { effect: "read" }],
  ["write", { effect: "write" }],
]);

async function sentEarly(steps: object[], inputs: object = { name: "Acme" }, likely?: object) {
  const sent: unknown[] = [];
  const recipe = {
    inputs: { name: { required: true } },
    steps: steps.map((step, at) => ({ id: `s${at}`, tool: "read", args: {}, ...step })),
  };
  await giveHeadStart(
    { recipe, inputs, tools },
    async (_tool, args) => (sent.push(args), Promise.reject(new Error("down"))),
    likely,
  );
  return sent;
}

it("sends early a read that needs only the inputs and steps that are skipped", async () => {
  const steps = [
    { when: "inputs.link" },
    { each: "steps.s0.ids" },
    { args: { q: "[steps.s0 || inputs.name, steps.s1][]" } },
  ];
  expect(await sentEarly(steps)).toEqual([{ q: ["Acme"] }]);
});

it("sends nothing early that the run might not send", async () => {
  expect(await sentEarly([{ args: { q: "inputs.name" } }], {})).toEqual([]);
  expect(await sentEarly([{ tool: "write" }, { when: "!(steps.s0)" }])).toEqual([]);
  expect(
    await sentEarly([{ args: { zone: "task.timeZone" } }, { args: { zone: "[inputs][].[$.task.timeZone]" } }]),
  ).toEqual([]);
  expect(await sentEarly([{ args: { q: "abs(inputs.name)" } }])).toEqual([]);
});

it("sends the reads that would follow a look-up's likely match, but none that lacks an argument or follows a question", async () => {
  const steps = [
    { args: { q: "inputs.name" }, confirms: "name" },
    { args: { owner: "steps.s0.id" } },
    { args: { email: "steps.s0.email" } },
  ];
  const after = (...ids: string[]) => {
    const matches = ids.map((id) => ({ id, label: id, value: id }));
    return sentEarly(steps, undefined, { tool: "read", args: { q: "Acme" }, result: { matches } });
  };
  expect(await after("a")).toEqual([{ owner: "a" }]);
  expect(await after("a", "b")).toEqual([]);
});
