type Invoke = (main: unknown, inputText: string) => string;

/**
 * Runs first in every context, and returns the function that calls the script.
 * It travels into the isolate as its own source text, so it may use nothing from outside its body.
 */
export function prelude(nowMs: number): Invoke {
  const { parse, stringify } = JSON;
  const globals = globalThis as Record<string, unknown>;

  // These read the real clock, reveal garbage collection, block, or take memory that the isolate's limit does not count.
  for (const name of ["Temporal", "WeakRef", "FinalizationRegistry", "Atomics", "SharedArrayBuffer", "WebAssembly"]) {
    globals[name] = undefined;
  }
  Object.defineProperty(ArrayBuffer.prototype, "constructor", { value: undefined });
  globals.ArrayBuffer = undefined;

  Math.random = () => {
    throw new Error("Math.random is not available, since a script must give the same result each time");
  };

  const RealDate = Date;
  RealDate.now = () => nowMs;
  globals.Date = RealDate.prototype.constructor = new Proxy(RealDate, {
    apply: () => new RealDate(nowMs).toString(),
    construct: (target, args, newTarget) => Reflect.construct(target, args.length > 0 ? args : [nowMs], newTarget),
  });

  // Given no date, a formatter reads the real clock.
  const formats = Intl.DateTimeFormat.prototype;
  const { formatToParts } = formats;
  formats.formatToParts = function (date = nowMs) {
    return formatToParts.call(this, date);
  };
  const boundFormat = Object.getOwnPropertyDescriptor(formats, "format")?.get;
  Object.defineProperty(formats, "format", {
    get() {
      const format = boundFormat?.call(this) as (date: unknown) => string;
      return (date: unknown = nowMs) => format(date);
    },
  });

  // JSON would quietly turn these into null or {}, and a sum that went wrong must not pass for "no value".
  function refuseLossy(key: string, value: unknown): unknown {
    const isLossy =
      typeof value === "object"
        ? value instanceof Map || value instanceof Set || value instanceof Promise
        : typeof value === "number" && !Number.isFinite(value);
    if (!isLossy) return value;
    const what = typeof value === "number" ? value : `a ${(value as object).constructor.name}`;
    throw new Error(`it returned ${what}${key ? ` at "${key}"` : ""}, which is not JSON`);
  }

  return (main, inputText) => {
    if (typeof main !== "function") throw new Error("its default export must be a function");
    const text: string | undefined = stringify(main(parse(inputText)), refuseLossy);
    if (text === undefined) throw new Error("it returned nothing; return null if there is no result");
    return text;
  };
}
