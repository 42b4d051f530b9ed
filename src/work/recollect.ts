import { KnackError } from "../base/errors.ts";
import type { Task } from "../base/task.ts";
import { recordRun } from "../memory/confirmed.ts";
import { type Memory, viewerOf } from "../memory/index.ts";
import { keepChoice, recallChoice, recallFor, settingsOf } from "../memory/recall.ts";
import { keepStatement } from "../memory/remember.ts";
import { trustedText } from "./inputs/customer-text.ts";
import { findNames } from "./inputs/names.ts";
import type { Recollection } from "./recollection.ts";

const namesIn = ({ text }: Task): string[] =>
  findNames(text).flatMap((name) => (name.strength !== "faint" && /^\p{Lu}/u.test(name.text) ? [name.text] : []));

export function createRecollection(memory: Memory): Recollection {
  return {
    async beforeRun(task) {
      const viewer = viewerOf(task);
      const settings = await settingsOf(memory, viewer);
      const recalled = await recallFor(memory, viewer, { text: task.text, names: namesIn(task) });
      return {
        timeZone: settings.values.get("time_zone"),
        prefersTables: settings.values.get("layout") === "tables",
        facts: recalled.sentences,
        doubts: [...settings.doubts, ...recalled.doubts],
      };
    },
    recallChoice: (task, { choices }) => recallChoice(memory, viewerOf(task), trustedText(task), choices),
    async keepChoice(task, { input, choices }, choice, inputs) {
      const given = [inputs[input]].flat().filter((value) => typeof value === "string");
      const names = [...given, ...namesIn(task)];
      await keepChoice(memory, viewerOf(task), { names, choices, choice }).catch((error: unknown) => {
        // Someone who lets Knack keep nothing still gets their answer.
        if (!(error instanceof KnackError) || error.fault !== "refused") throw error;
      });
    },
    async keepStatement(task) {
      try {
        return (await keepStatement(memory, viewerOf(task), task)).receipt;
      } catch (error) {
        if (error instanceof KnackError && ["usage", "refused"].includes(error.fault)) return error.message;
        throw error;
      }
    },
    async afterRun(task, run) {
      if (!task.isDryRun) await recordRun(memory, viewerOf(task), run);
    },
  };
}
