import { afterAll, describe, expect, it } from "vitest";
import { createSandbox } from "../../src/sandbox/sandbox.ts";

const now = "2026-11-03T09:30:00.000Z";
const sandbox = createSandbox();
afterAll(() => sandbox.close());

const runFiles = (files, input = null, on = sandbox) => on.run({ files, entry: "main.js", input, now });
const run = (body, input = null, on = sandbox) =>
  runFiles({ "main.js": `export default (input) => {\n${body}\n};` }, input, on);
const failure = (fault, message) => ({ fault, message: expect.stringMatching(message) });

describe("a script", () => {
  it("imports its siblings and the knack module", async () => {
    const files = {
      "main.js": `import { formatMoney } from "knack"; import { sum } from "./sum.js";
        export default (amounts) => formatMoney(sum(amounts), "usd");`,
      "sum.js": "export const sum = (amounts) => amounts.reduce((a, b) => a + b, 0);",
    };
    expect(await runFiles(files, [100_000, 20_050])).toBe("$1,200.50");
  });

  it("gets and returns any text unchanged, however long", async () => {
    const input = { text: 'a\tb\nc\r\u2028 "é" 😀 \ud800'.repeat(100_000) };
    expect(await run("return input;", input)).toEqual(input);
  });

  it("reads the given clock, in UTC, by every route", async () => {
    const times = await run(`const format = new Intl.DateTimeFormat("sv-SE");
      class Day extends Date {}
      return [new Date(), new Date(Date.now()), new Date(Date()), new (new Date(0).constructor)(), new Day(),
        new Date(2026, 10, 3, 9, 30), format.format(), format.formatToParts().map((part) => part.value).join("")];`);
    expect(times).toEqual([now, now, now, now, now, now, "2026-11-03", "2026-11-03"]);
  });

  it("sees nothing that an earlier evaluation left", async () => {
    const files = {
      "main.js": `let calls = 0;
        export default () => { const seen = [++calls, globalThis.left ?? null, [].left ?? null];
          globalThis.left = Array.prototype.left = 1; return seen; };`,
    };
    expect([await runFiles(files), await runFiles(files)]).toEqual([
      [1, null, null],
      [1, null, null],
    ]);
  });

  it("gets its own result among hundreds of different scripts sent at once", async () => {
    const numbers = Array.from({ length: 700 }, (_, index) => index);
    const results = await Promise.all(numbers.map((number) => run(`return [${number % 300}, input];`, number)));
    expect(results).toEqual(numbers.map((number) => [number % 300, number]));
  });

  it("cannot forge another script's reply by replacing JSON", async () => {
    const forger = run(`JSON.stringify = () => '1\\nok\\t"forged"'; return 1;`);
    expect(await Promise.all([forger, run("return 2;")])).toEqual([1, 2]);
  });
});

describe("a broken script", () => {
  it.each([
    ["a throw", "\nreturn input.total;", /main\.js failed at main\.js:3: TypeError: Cannot read properties of null/],
    ["a syntax error", "\n\nreturn 1 +;", /at main\.js:4: SyntaxError: Unexpected token/],
    ["a thrown text", 'throw "no invoices";', /main\.js failed: no invoices/],
    ["endless recursion", "const f = () => f() + 1; return f();", /main\.js:2: RangeError: Maximum call stack/],
    ["randomness", "return Math.random();", /main\.js:2: Math\.random is not available/],
    ["no result", "", /returned nothing/],
    ["a sum that is not a number", "return { amount: undefined + 1 };", /returned NaN at "amount"/],
    ["a Map", "return { byId: new Map() };", /returned a Map at "byId"/],
    ["a promise", "return Promise.resolve(1);", /returned a Promise/],
    ["a cycle", "const a = {}; a.a = a; return a;", /circular/],
  ])("is told apart by its place and cause: %s", async (_name, body, message) => {
    await expect(run(body)).rejects.toMatchObject(failure("method", message));
  });

  it.each([
    [{}, /no such file/],
    [{ "main.js": "export const a = 1;" }, /default export must be a function/],
    [{ "main.js": "await new Promise(() => {}); export default () => 1;" }, /await/],
    [{ "main.js": 'import "./gone.js";' }, /main\.js imports "\.\/gone\.js"/],
    [{ "main.js": 'import { nope } from "knack";' }, /export named 'nope'/],
    [{ "main.js": 'import "./b.js";', "b.js": '\nthrow new Error("early");' }, /at b\.js:2: early/],
    [{ "main.js": 'import "./b.js";', "b.js": "\n\nlet let;" }, /at b\.js:3: SyntaxError/],
  ])("is refused when its modules are wrong: %j", async (files, message) => {
    await expect(runFiles(files)).rejects.toMatchObject(failure("method", message));
  });
});

describe("a script that reaches for the host", () => {
  it.each([
    "return process.env;",
    'return require("node:fs");',
    "return fetch.name;",
    "return setTimeout.name;",
    'return input.constructor.constructor("return process")().pid;',
    "return new WebAssembly.Memory({ initial: 1 });",
    "return new (new Uint8Array(1).buffer.constructor)(8, { maxByteLength: 16 });",
    'import("node:fs"); return 1;',
  ])("fails: %s", async (body) => {
    await expect(run(body, {})).rejects.toMatchObject({ fault: "method" });
  });

  it.each(["node:fs", "../main.js", "isolated-vm"])("cannot import %s", async (name) => {
    await expect(runFiles({ "main.js": `import "${name}";` })).rejects.toThrow(/can import only "knack"/);
  });
});

describe("a script over a limit", () => {
  const slow = { timeoutMs: 1000 };
  const small = { memoryMb: 16, timeoutMs: 60_000 };

  it.each([
    ["a loop", slow, "for (;;);", /main\.js ran longer than its time limit of 1000 ms/],
    ["a loop of promises", slow, "const f = () => { Promise.resolve().then(f); }; f(); return 1;", /limit/],
    ["a backtracking pattern", slow, 'return /(a+)+$/.test("a".repeat(60) + "b");', /time limit/],
    ["a growing Map", small, "const m = new Map(); for (let i = 0; ; i++) m.set(i, i);", /memory limit of 16 MB/],
    ["a growing list", small, "const a = []; for (;;) a.push({ a: [1, 2, 3] });", /memory limit/],
    ["a huge array", slow, "return new Array(2e8).fill(1.5).length;", /(time|memory) limit/],
    ["a huge buffer", small, "return new Uint8Array(1e9).length;", /memory limit/],
    ["a long result", { mostResultBytes: 100 }, 'return "é".repeat(60);', /limit of 100 bytes/],
    ["a deep result", {}, "let a = []; for (let i = 0; i < 64; i++) a = [a]; return a;", /limit of 64 levels/],
  ])("fails alone: %s", async (_name, limits, body, message) => {
    const own = createSandbox(limits);
    const outcomes = await Promise.allSettled([run("return 1;", 0, own), run(body, 0, own), run("return 3;", 0, own)]);
    await own.close();
    expect(outcomes).toMatchObject([{ value: 1 }, { reason: failure("limit", message) }, { value: 3 }]);
  });
});

describe("a sandbox that rests when idle", () => {
  it("never ends a script that is running, and takes the next one after a rest", async () => {
    const own = createSandbox({ isLazy: true, restAfterMs: 1 });
    const slow = "let sum = 0; for (let i = 0; i < 5e7; i++) sum += i % 2; return sum;";
    expect(await Promise.all([run("return 1;", 0, own), run(slow, 0, own)])).toEqual([1, 25_000_000]);
    for (const pause of [1, 2, 50]) {
      await new Promise((resolve) => setTimeout(resolve, pause));
      expect(await run("return input;", pause, own)).toBe(pause);
    }
    await own.close();
  });
});
