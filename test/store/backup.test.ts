import { copyFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { backUp } from "../../src/store/backup.ts";
import { kindOf, newSite, taskOf, tempDir, until } from "./site.ts";

it("backs up while another process writes, and the copy holds all that was acknowledged before it", async () => {
  const site = await newSite();
  await (await site.open()).tasks.add("t1", taskOf("t1"));
  const flood = site.spawn("flood");
  await until(() => flood.lines.length > 20);
  const acknowledged = [...flood.lines];
  const folder = join(tempDir(), "backups", "monday");
  const { file } = await backUp(site, folder, true);
  await until(() => flood.lines.length > acknowledged.length + 20);
  await flood.kill();
  expect(statSync(file).mode & 0o777).toBe(0o600);

  const { queue, tasks } = await site.open({ dataDir: folder });
  const done: string[] = [];
  queue.handle(kindOf("note"), async (text) => void done.push(text));
  await queue.start();
  await queue.idle();
  expect(done).toEqual(expect.arrayContaining(acknowledged));
  expect(await tasks.get("t1")).toEqual(taskOf("t1"));
});

it("leaves the key out unless asked, and says where it is", async () => {
  const site = await newSite();
  await (await site.open()).marks.put("name", "kept");
  const folder = tempDir();
  const { key } = await backUp(site, folder, false);
  expect(readdirSync(folder)).toEqual(["knack.db"]);

  await expect(site.open({ dataDir: folder })).rejects.toThrow("there is no key");
  copyFileSync(key, join(folder, "encryption.key"));
  expect(await (await site.open({ dataDir: folder })).marks.get("name")).toBe("kept");
});

it("replaces nothing, and makes no backup of a store that is not there", async () => {
  const site = await newSite();
  await expect(backUp(site, tempDir(), false)).rejects.toThrow("There is no store at");
  await site.open();
  await expect(backUp(site, site.dataDir, false)).rejects.toThrow("is not an empty folder");
  await expect(backUp(site, join(site.dataDir, "knack.db"), false)).rejects.toThrow("is not an empty folder");
});

it("leaves no file that passes for a backup when the store is damaged", async () => {
  const [site, folder] = [await newSite(), tempDir()];
  writeFileSync(join(site.dataDir, "knack.db"), "This is no database. ".repeat(100));
  await expect(backUp(site, folder, false)).rejects.toThrow(/No backup was written.*not a database/);
  expect(readdirSync(folder)).toEqual([]);
});
