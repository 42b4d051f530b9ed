import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { knack } from "./knack.ts";

it.each([
  { parent: [], page: "docs/commands.md", prefix: "" },
  { parent: ["methods"], page: "docs/commands.md", prefix: "methods " },
  { parent: ["runs"], page: "docs/commands.md", prefix: "runs " },
  { parent: ["memory"], page: "docs/memory.md", prefix: "" },
])("lists every command under $parent in $page", async ({ parent, page, prefix }) => {
  const [, listing] = (await knack({}, ...parent, "--help")).stdout.split("Commands:");
  const names = [...listing.matchAll(/^ {2}([a-z-]+)/gm)].map(([, name]) => name).filter((name) => name !== "help");
  const manual = readFileSync(page, "utf8");

  expect(names.length).toBeGreaterThan(1);
  expect(names.filter((name) => !new RegExp(`\`${prefix}${name}[ \`]`).test(manual))).toEqual([]);
});
