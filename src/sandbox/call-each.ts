// Calls many small scripts on one input. A context for each costs about 3 ms, so they share one in which nothing that
// they have in common can be changed: the globals are frozen, and each script gets its own copy of the input.
import { z } from "zod";
import { isOutage, KnackError } from "../base/errors.ts";
import { Json, type JsonObject } from "../base/json.ts";
import type { Sandbox } from "./types.ts";

const TIME_LIMIT_MS = 1000;
const ENTRY = "(each).js";

const Called = z.union([z.object({ error: z.string() }), z.object({ value: Json })]);
export type Called = z.infer<typeof Called>;

/** It travels into the isolate as its own source text, so it may use nothing from outside its body. */
function freezeGlobals(): void {
  const seen = new Set<unknown>();
  const iterators = [[], "", new Map(), new Set()].map((iterable) => iterable[Symbol.iterator]());
  // Some prototypes belong to no global, and are reached only through their instances.
  const waiting: unknown[] = [globalThis, ...iterators, "".matchAll(/./g), function* () {}, async () => {}];
  for (const value of waiting) {
    if (Object(value) !== value || seen.has(value)) continue;
    seen.add(Object.freeze(value));
    waiting.push(Object.getPrototypeOf(value));
    for (const key of Reflect.ownKeys(value as object))
      waiting.push(Reflect.getOwnPropertyDescriptor(value as object, key)?.value);
  }
}

/** It travels as `freezeGlobals` does. A field is copied when it is first read, since most scripts read few. */
function callAll(mains: unknown[], input: JsonObject): Called[] {
  const texts = Object.entries(input).map(([key, value]) => [key, JSON.stringify(value)] as const);
  return mains.map((main) => {
    const copy = {};
    for (const [key, text] of texts) {
      let field: unknown;
      Object.defineProperty(copy, key, { enumerable: true, get: () => (field ??= JSON.parse(text)) });
    }
    try {
      if (typeof main !== "function") return { error: "its default export must be a function" };
      return { value: JSON.parse(JSON.stringify(main(copy)) ?? "null") as Json };
    } catch (error) {
      return { error: String(error).slice(0, 1000) };
    }
  });
}

function filesFor(sources: string[]): Record<string, string> {
  const names = sources.map((_, index) => `script${index}`);
  const entry = [
    'import "./(freeze).js";',
    ...names.map((name) => `import * as ${name} from "./(${name}).js";`),
    `export default (input) => (${callAll})([${names.map((name) => `${name}.default`).join()}], input);`,
  ];
  return {
    ...Object.fromEntries(sources.map((source, index) => [`(${names[index]}).js`, source])),
    "(freeze).js": `(${freezeGlobals})();`,
    [ENTRY]: entry.join("\n"),
  };
}

/** The sandbox's message names files that the script's author has never seen. */
function causeOf({ message }: KnackError): string {
  return message.replace(`The script ${ENTRY}`, "it").replaceAll(/\(script\d+\)\.js:/g, "line ");
}

/** Each script's result or error, in order. One that does not load or never ends costs the others nothing but time. */
export async function callEach(sandbox: Sandbox, sources: string[], input: JsonObject, now: string): Promise<Called[]> {
  if (sources.length === 0) return [];
  try {
    const call = { files: filesFor(sources), entry: ENTRY, input, now, timeoutMs: TIME_LIMIT_MS };
    return z.array(Called).parse(await sandbox.run(call));
  } catch (error) {
    if (isOutage(error) || !(error instanceof KnackError)) throw error;
    if (sources.length === 1) return [{ error: causeOf(error) }];
    const alone = await Promise.all(sources.map((source) => callEach(sandbox, [source], input, now)));
    return alone.flat();
  }
}
