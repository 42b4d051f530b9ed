import { readFile } from "node:fs/promises";
import { expect, it } from "vitest";
import { openApp } from "../../src/app/app.ts";
import { shippedPath } from "../../src/base/resources.ts";
import { audit } from "../../src/check/audit.ts";
import { startStandIns } from "../../src/demo/stage.ts";
import { entryFor } from "../../src/library/suite.ts";
import { parseFolder } from "../../src/method/folder.ts";
import { connectServices } from "../../src/app/services.ts";
import { loadSettings } from "../../src/app/settings.ts";

const page = await readFile(shippedPath("docs", "methods.md"), "utf8");

it("gives an example that passes every row of its checks", async () => {
  const listings = page.matchAll(/^`([\w/.-]+)`:\n\n```\w+\n(.*?)^```/gms);
  const files = Object.fromEntries(listings.map(([, path, text]) => [path, text]));
  await using standIns = await startStandIns();
  await using app = await openApp(loadSettings(standIns.env));
  const { recipe, checks } = parseFolder(files, app.knack.tools);
  const suite = checks.map((check) => entryFor("refunds", check, "2026-11-05T10:00:00.000Z"));
  const rows = await audit(app.knack, recipe, suite, []);
  expect(rows.map(({ aspect, after }) => `${aspect} ${after}`)).toEqual(
    ["case", "invariant", "invariant", "rule", "disguise", "cited"].map((aspect) => `${aspect} pass`),
  );
});

it("lists every built-in tool with its arguments", () => {
  for (const { name, input } of connectServices({}).tools) {
    const [, listed = "absent"] = new RegExp(`^\\| \`${name}\` \\|(.*?)\\|`, "m").exec(page) ?? [];
    expect(
      [...listed.matchAll(/`(\w+)`|absent/g)].map(([, argument]) => argument),
      name,
    ).toEqual(Object.keys(input.shape));
  }
});
