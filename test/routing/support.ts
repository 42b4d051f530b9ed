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
export const ACME_CONVERSATION = "https://app.intercom.com/a/inbox/kn4ckdem/inbox/conversation/215470000000101";
export const HARBOR_CONTACT =
  "https://app.intercom.com/a/apps/kn4ckdem/users/6720c1a4e5b3f2a9d0c4e102/all-conversations";
