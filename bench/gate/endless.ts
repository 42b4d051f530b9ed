// How long the gate takes over a candidate that never ends, against one that only adds a comment.
import type { StandIns } from "../../src/demo/stage.ts";
import type { MethodFolder } from "../../src/method/folder.ts";
import type { Sandbox } from "../../src/sandbox/types.ts";
import { atMost, type Figure } from "../figure.ts";
import { withScripts } from "./edits.ts";
import { reportingScript, withAfterthought } from "./revision.ts";
import { openDesk } from "./submit.ts";

const MOST_TIMES = 3;

/** Give it a sandbox that remembers nothing. */
export async function endlessFigures(standIns: StandIns, folder: MethodFolder, sandbox: Sandbox): Promise<Figure[]> {
  const { recipe } = folder;
  const script = reportingScript(recipe);
  const endingWith = (text: string) => withScripts(recipe, { [script]: `${recipe.scripts[script]}\n${text}\n` });
  await using desk = await openDesk(standIns, folder, sandbox);
  async function secondsFor(description: string, revised: typeof recipe, expected: string): Promise<number> {
    await desk.ready();
    const started = performance.now();
    const { state } = await desk.submit({ description, change: { recipe: revised } });
    if (state !== expected) throw new Error(`A candidate that ${description} was ${state}.`);
    return (performance.now() - started) / 1000;
  }
  const endless = {
    "never ends as it loads": endingWith("for (;;);"),
    "never ends as it runs": withAfterthought(recipe, "for (;;);"),
  };
  const times: [string, number][] = [];
  for (const [description, revised] of Object.entries(endless))
    times.push([description, await secondsFor(description, revised, "rejected")]);
  const harmless = await secondsFor("adds a comment", endingWith("// Money is in minor units."), "promoted");
  return times.map(([description, seconds]) =>
    atMost(
      `A candidate that ${description}: ${seconds.toFixed(1)} s, in times a harmless one's ${harmless.toFixed(1)} s`,
      seconds / harmless,
      MOST_TIMES,
    ),
  );
}
