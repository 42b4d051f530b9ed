import { setImmediate as tick } from "node:timers/promises";
import { afterAll, describe, expect, it } from "vitest";
import { ServiceError } from "../../src/base/errors.ts";
import { createSandbox } from "../../src/sandbox/sandbox.ts";
import { livePort } from "../../src/work/port.ts";
import { execute } from "../../src/work/runner.ts";
import { startScriptedModel } from "../support/scripted-model.ts";
import { folderWith, tools } from "./support.ts";

const sandbox = createSandbox();
afterAll(() => sandbox.close());
const task = { now: "2026-11-05T10:00:00.000Z", timeZone: "UTC", recalled: [] };
const get = (id, mapping, more = "") => `  - { id: ${id}, tool: shop.get, args: { id: "${mapping}" }, ${more} }\n`;
const NOTE = "  - { id: note, tool: shop.note, args: { id: inputs.order } }\n";

/** Every read answers with `answer(id)`, and is listed in `asked`. */
async function run(steps, { answer = (id) => ({ id }), files, inputs = { order: "o1" }, port, recipe } = {}) {
  const asked = [];
  const reading = async (_tool, args) => {
    asked.push(args.id);
    return { result: await answer(args.id) };
  };
  const job = { recipe: { ...folderWith(steps, files).recipe, ...recipe }, inputs, task, sandbox, tools };
  return { ...(await execute({ ...job, port: port ?? reading })), asked };
}

describe("when", () => {
  it("skips a step, whose result is then null", async () => {
    const { asked, steps } = await run(get("a", "'x'", "when: inputs.order") + get("b", "'y'", 'when: "!(steps.a)"'));
    expect(asked).toEqual(["x"]);
    expect(steps).toEqual({ a: { id: "x" }, b: null });
  });

  it("leaves a null out of a tool's arguments, and hands it to a script", async () => {
    const { trace, steps } = await run(
      "  - { id: a, tool: shop.get, args: { id: inputs.order, status: inputs.order.none } }\n  - { id: b, script: b.js, args: { x: steps.a.none } }",
      { files: { "b.js": "export default (args) => [args, new Date().toISOString()];" } },
    );
    expect(trace[0].args).toEqual({ id: "o1" });
    expect(steps.b).toEqual([{ x: null }, task.now]);
  });
});

describe("each", () => {
  const ids = (count) => ({ inputs: { order: Array.from({ length: count }, (_, index) => `o${index}`) } });

  it("keeps the order of the items, with five at most under way", async () => {
    let [running, most] = [0, 0];
    const answer = async (id) => {
      most = Math.max(most, ++running);
      for (let turns = 12 - Number(id.slice(1)); turns > 0; turns--) await tick();
      running--;
      return id;
    };
    const { steps } = await run(get("a", "item", "each: inputs.order, limit: 12"), { ...ids(12), answer });
    expect(steps.a).toEqual(ids(12).inputs.order);
    expect(most).toBe(5);
  });

  it("fails before any call when there are too many items, and never answers from a part", async () => {
    const { ending, asked } = await run(get("a", "item", "each: inputs.order"), ids(11));
    expect(ending.error.message).toBe('Step "a" failed: "each" gave 11 items, and its limit is 10');
    expect(asked).toEqual([]);
  });

  it("takes null for an empty list, and refuses anything else that is no list", async () => {
    expect((await run(get("a", "item", "each: inputs.order"), { inputs: {} })).steps.a).toEqual([]);
    expect((await run(get("a", "item", "each: inputs.order"))).ending.error.message).toContain("must give a list");
  });

  it("reports the first item that fails, and leaves no call running or yet to start", async () => {
    const answer = async (id) => {
      if (id === "o1") throw new ServiceError("o1 is down.", { isTransient: true });
      await tick();
      throw new ServiceError(`${id} is down.`, { isTransient: true });
    };
    const { ending, trace, asked } = await run(get("a", "item", "each: inputs.order"), { ...ids(10), answer });
    expect(ending.error.message).toBe("o0 is down.");
    expect(trace.map(({ error }) => error)).toEqual(asked.map((id) => `${id} is down.`));
    expect(asked).toHaveLength(5);
  });

  it("lets a script stop the run from any item", async () => {
    const { ending } = await run("  - { id: a, script: a.js, each: inputs.order, args: { id: item } }", {
      ...ids(3),
      files: { "a.js": 'export default ({ id }) => (id === "o1" ? { stop: "No such order." } : id);' },
    });
    expect(ending).toEqual({ kind: "stopped", reason: "No such order." });
  });
});

describe("order", () => {
  it("starts independent reads together, and a dependent one after its source", async () => {
    const secondHasStarted = Promise.withResolvers();
    const answer = async (id) => {
      if (id === "x") await secondHasStarted.promise;
      if (id === "y") secondHasStarted.resolve();
      return `after-${id}`;
    };
    const { asked, trace } = await run(get("a", "'x'") + get("b", "steps.a") + get("c", "'y'"), { answer });
    expect(asked).toEqual(["x", "y", "after-x"]);
    expect(trace.map(({ step }) => step)).toEqual(["a", "b", "c"]);
  });

  it("ends as the earliest step did, whichever failed first, and runs nothing that depends on it", async () => {
    const answer = async (id) => {
      if (id === "x") await tick();
      throw new ServiceError(`${id} is down.`, { isTransient: true });
    };
    const { ending, asked } = await run(get("a", "'x'") + get("b", "'y'") + get("c", "steps.a"), { answer });
    expect(ending.error).toMatchObject({ fault: "service", message: "x is down." });
    expect(asked).toEqual(["x", "y"]);
  });
});

describe("writes", () => {
  it("are planned and never sent, wherever they stand", async () => {
    const { ending, asked } = await run(NOTE + get("a", "'x'"));
    expect(ending.writes).toEqual([{ step: "note", tool: "shop.note", args: { id: "o1" } }]);
    expect(asked).toEqual(["x"]);
  });

  it("are not planned when a later step fails", async () => {
    const files = { "a.js": 'export default () => {\n  throw new Error("no");\n};' };
    const { ending } = await run(`${NOTE}  - { id: a, script: a.js }`, { files });
    expect(ending).toEqual({
      kind: "failed",
      error: expect.objectContaining({ message: expect.stringContaining("a.js:2: no") }),
    });
  });

  it("fail the run when their arguments are wrong, or the report is none", async () => {
    expect((await run(NOTE, { inputs: {} })).ending.error.message).toContain(
      'Step "note" failed: shop.note was given id',
    );
    expect((await run(NOTE, { recipe: { report: "'Hello'" } })).ending.error.message).toContain("it is not a Report");
  });
});

describe("inputs", () => {
  const matching = (...names) => ({ answer: () => ({ matches: names.map((name) => ({ label: name, value: name })) }) });
  const steps = get("a", "inputs.order", "confirms: order") + get("b", "steps.a.value");

  it("asks for a required one before any call", async () => {
    const recipe = { inputs: { order: { type: "text", description: "", required: true, question: "Which order?" } } };
    const { ending, asked } = await run(steps, { recipe, inputs: {} });
    expect([ending.question.text, asked]).toEqual(["Which order?", []]);
  });

  it("goes on with one match, and asks about none or several", async () => {
    expect((await run(steps, matching("only"))).asked).toEqual(["o1", "only"]);
    expect((await run(steps, matching())).ending.question.text).toContain("I could not find that order.");
    const { ending, asked } = await run(steps, matching("one", "two"));
    expect([ending.question.choices.length, asked]).toEqual([2, ["o1"]]);
  });
});

describe("a model step", () => {
  const step = "  - { id: a, prompt: Name the mood., args: { text: inputs.order }, result: { mood: text } }";
  const runWith = (model) => run(step, { port: livePort({ tools, model }, {}), recipe: { guidance: "Be brief." } });

  it("gets its prompt, the guidance and its arguments as data, and gives the declared fields", async () => {
    await using server = await startScriptedModel({ method_step: [{ mood: "calm" }] });
    expect((await runWith(server.model)).steps.a).toEqual({ mood: "calm" });
    const [instructions, input] = server.asked[0].messages;
    expect(instructions.content).toContain("Name the mood.\n\nBe brief.");
    expect(input).toEqual({ role: "user", content: '{"text":"o1"}' });
  });

  it("fails the run when the reply has another shape, or there is no model", async () => {
    await using server = await startScriptedModel({ method_step: [{ mood: 3 }] });
    expect((await runWith(server.model)).ending.error.message).toContain("has the wrong shape");
    expect((await runWith(undefined)).ending.error.message).toContain("This step needs a model");
  });
});
