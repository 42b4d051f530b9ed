import { readdir } from "node:fs/promises";
import { loadFolder } from "../../src/method/folder.ts";
import { extractInputs } from "../../src/work/inputs/extract.ts";

const folders = await Promise.all((await readdir("methods")).map((id) => loadFolder(`methods/${id}`)));
export const shipped = folders.map(({ profile }) => profile);
export const billing = folders.find(({ profile }) => profile.id === "billing-support");

export const options = {
  now: new Date("2026-11-05T10:00:00Z"),
  timeZone: "UTC",
  vocabulary: [billing.profile.description, ...billing.profile.routing.examples],
};

export function billingInputs(text, { earlier = [], links = [], ...overrides } = {}) {
  return extractInputs(billing.recipe.inputs, { text, earlier, links }, { ...options, ...overrides });
}
