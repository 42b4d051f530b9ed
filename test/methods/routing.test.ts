import { readdir } from "node:fs/promises";
import { expect, it } from "vitest";
import { loadFolder } from "../../src/method/folder.ts";
import { createRouter } from "../../src/work/routing/router.ts";

const folders = await Promise.all((await readdir("methods")).map((id) => loadFolder(`methods/${id}`)));
const profiles = folders.map(({ profile }) => profile);
const router = createRouter();

it.each([
  ["why did Harbor's payment fail?", "failed-payment"],
  ["Blue Fern's card got declined, when do we retry?", "failed-payment"],
  ["why is Harbor past due", "failed-payment"],
  ["brief me on Harbor, I have a call at 3", "account-brief"],
  ["which plan is Blue Fern on?", "account-brief"],
  ["account summary for Juniper Labs", "account-brief"],
  ["why did Harbor's invoice go up?", "billing-support"],
  ["when is acme's invoice due", "amount-owed"],
  ["Did Harbor pay the November invoice?", "amount-owed"],
  ["what will Acme's next invoice be?", "next-invoice"],
])("sends %j to %s with no model", async (text, methodId) => {
  expect(await router.route(text, profiles)).toMatchObject({ kind: "routed", methodId });
});

it.each([
  "retry Harbor's payment now",
  "refund the last payment from Harbor",
  "schedule a call with Harbor",
  "upgrade Harbor to the Scale plan",
  "why did the build fail?",
])("runs no method for %j", async (text) => {
  expect((await router.route(text, profiles)).kind).not.toBe("routed");
});
