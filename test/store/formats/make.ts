// Writes the test input for a release's format of the store: node test/store/formats/make.ts NUMBER
// Run it once for each release that changes a table or a stored record. A released input is never made again.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { backUp } from "../../../src/store/backup.ts";
import { GOOD } from "../../support/revisions.ts";
import { JUNIPER, SAM, startTeam } from "../../support/team.ts";
import { contentsOf, KEY, teach } from "./library.ts";

const [number] = process.argv.slice(2);
if (!/^\d+$/.test(number ?? "")) throw new Error("Give the format's number.");

await using team = await startTeam({ replies: { revise_method: [GOOD] }, env: { KNACK_ENCRYPTION_KEY: KEY } });
await teach(team);
// One task is acknowledged and still waiting, as it might be when a server is stopped for its upgrade.
await team.knack.store.queue.stop();
const waiting = await team.slack.mention(SAM, "C0GENERAL", JUNIPER);

const { file } = await backUp(team.app.settings, join(team.env.KNACK_DATA_DIR, "backup"), false);
const contents = Object.entries(await contentsOf(team.app));
const ids = Object.fromEntries(contents.map(([table, records]) => [table, Object.keys(records)]));
writeFileSync(join(import.meta.dirname, `${number}.db.gz`), gzipSync(readFileSync(file)));
writeFileSync(join(import.meta.dirname, `${number}.json`), `${JSON.stringify({ waiting, ids }, null, 2)}\n`);
