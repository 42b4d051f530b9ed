// Loaded before the tests, so that the apps which one process starts in turn get their sandboxes from reused-sandbox.ts.
import { registerHooks } from "node:module";

const SRC = new URL("../../src/", import.meta.url).href;
const REUSED = new URL("reused-sandbox.ts", import.meta.url).href;

registerHooks({
  resolve(specifier, context, next) {
    const isSandbox = specifier.endsWith("/sandbox/sandbox.ts") && context.parentURL?.startsWith(SRC);
    return next(isSandbox ? REUSED : specifier, context);
  },
});
