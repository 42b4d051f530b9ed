// A method as routing and the readers of replies see it: its examples, its inputs, and its description for a model.
import { z } from "zod";
import type { JsonObject } from "../base/json.ts";
import { memoize } from "../base/memoize.ts";
import type { Task } from "../base/task.ts";
import { shorten } from "../base/text.ts";
import type { Edition } from "../library/methods.ts";
import type { Profile } from "../method/profile.ts";
import type { Method } from "../store/library-records.ts";
import { isChosenByCustomer } from "./inputs/customer-text.ts";
import { extractInputs, type ExtractOptions, parseInput } from "./inputs/extract.ts";

const EARLIER_SHOWN = 10;
const MOST_EARLIER_CHARS = 1000;

export const InputTexts = z.array(z.object({ name: z.string(), value: z.string() }));

/** A method's profile, with the requests that teammates have rerouted. */
export const routingProfile: (method: Method) => Profile = memoize(({ profile, taughtRouting }: Method) => {
  const { examples, declines } = profile.routing;
  const routing = {
    examples: [...examples, ...taughtRouting.examples],
    declines: [...declines, ...taughtRouting.declines],
  };
  return { ...profile, routing };
});

export function readingOptions({ method: { profile } }: Edition, task: Task): ExtractOptions {
  const vocabulary = [profile.description, ...profile.routing.examples];
  return { now: new Date(task.createdAt), timeZone: task.asker.timeZone ?? "UTC", vocabulary };
}

export function inputsIn(task: Task, edition: Edition): JsonObject {
  return extractInputs(edition.version.recipe.inputs, task, readingOptions(edition, task));
}

export function withoutNulls(inputs: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(inputs).filter(([, value]) => value !== null));
}

/** A model gives inputs as text, and they are read like a teammate's. */
export function parseInputTexts(texts: z.infer<typeof InputTexts>, edition: Edition, task: Task): JsonObject {
  const parsed = Object.entries(edition.version.recipe.inputs).map(([name, input]) => {
    const text = texts.find((given) => given.name === name)?.value;
    const isUsable = text !== undefined && !isChosenByCustomer(task, input, text);
    return [name, isUsable ? parseInput(input, text, readingOptions(edition, task)) : null];
  });
  return withoutNulls(Object.fromEntries(parsed));
}

export function earlierForModel({ earlier }: Task): Task["earlier"] {
  return earlier.slice(-EARLIER_SHOWN).map(({ from, text }) => ({ from, text: shorten(text, MOST_EARLIER_CHARS) }));
}

export function describeMethod({ method: { profile }, version }: Edition): JsonObject {
  const inputs = Object.entries(version.recipe.inputs).map(([name, { description }]) => [name, description]);
  return { id: profile.id, description: profile.description, inputs: Object.fromEntries(inputs) };
}

/** The `input` of a question about which method is meant. No real input can have this name. */
export const WHICH_METHOD = "$method";

export function outOfScope({ profile }: Method): string {
  return `"${profile.title}" is not open to you here. One of its owners can change its scope.`;
}
