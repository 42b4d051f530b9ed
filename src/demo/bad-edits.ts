import { shippedPath } from "../base/paths.ts";
import { TEAM } from "../base/task.ts";
import { readText } from "../base/text.ts";
import { submit } from "../check/gate.ts";
import type { Version, Verdict } from "../store/library-records.ts";
import type { Workplace } from "../work/workplace.ts";

export const BAD_EDITS = {
  "wrong-buckets": "its parts add up to the change, in the wrong buckets",
  memorised: "it has the corrected answer by heart",
};

/** Wraps the first attempt's script in a bad one, and offers that to the gate in place of the current version. */
export async function submitBadEdit(knack: Workplace, name: string, base: Version, current: Version): Promise<Verdict> {
  const { scripts } = base.recipe;
  const bad = await readText(shippedPath("fixtures", "demo", "bad-edits", `${name}.js`));
  return submit(knack, {
    methodId: base.methodId,
    kind: "edit",
    recipe: { ...base.recipe, scripts: { ...scripts, "guess.js": scripts["explain.js"] ?? "", "explain.js": bad } },
    parentId: current.id,
    author: "The demo",
    reason: "A bad edit, written for the demo.",
    audience: TEAM,
    observationId: null,
    targetCheckId: null,
    profile: null,
    checks: null,
    shipped: null,
  });
}
