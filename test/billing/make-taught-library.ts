// Made taught-on-0.1.0.db.gz: a library of the three shipped methods, whose billing-support a team has corrected twice
// and confirmed three times.
// It runs on release 0.1.0 (commit 39f4742) and no later one. Copy it and test/support/support-week into a checkout of
// that commit, and run it there:
//   node test/billing/make-taught-library.ts
// Every model reply is scripted.
import { match, ok } from "node:assert/strict";
import { cpSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { runKnack } from "../ops/served.ts";
import { KEY } from "../store/formats/library.ts";
import { supportWeek } from "../support/support-week/index.ts";
import { startTeam } from "../support/team.ts";

// The store holds each case several times over, encrypted. To keep the file small, it gets only a few of them.
const KEPT =
  /(?:agrees-with-invoices|one-note|id-on-contact|id-stale|coupon-expired|healthy-account|retry-scheduled)\.\w+$/;
const methods = mkdtempSync(join(tmpdir(), "knack-methods-"));
cpSync(join(import.meta.dirname, "../../methods"), methods, {
  recursive: true,
  filter: (path) => !/checks\/.*\.\w+$/.test(path) || KEPT.test(path),
});

const env = { KNACK_ENCRYPTION_KEY: KEY };
await using team = await startTeam({ methods, data: supportWeek(), replies: {}, env, prepare() {} });

async function teach(request, correction, [path, find, replacement]) {
  const script = (await team.edition()).version.recipe.scripts[path];
  ok(script.includes(find));
  const files = [{ path, content: script.replace(find, () => replacement) }];
  team.model.replies.revise_method = () => ({
    outcome: "revised",
    files,
    cites: [],
    explanation: "It is filed as asked.",
  });
  const thread = await team.ask(request);
  await thread.reply(correction);
  match(thread.text(), /Learned: billing-support/);
}

// The next release leaves this place in lines.js as it is, and rewrites the one in subscription.js.
await teach("Why did Initech's invoice go up?", "seats=0 usage=400", [
  "lines.js",
  "  const usageType =",
  '  if (price.id === "price_analytics") return "usage";\n  const usageType =',
]);
await teach("Why did Kestrel's invoice go up?", "seats=350 plan=0 proration=100", [
  "subscription.js",
  'if (!before) return [figure("plan",',
  'if (!before) return [figure(after.priceId === "price_sso" ? "seats" : "plan",',
]);
for (const name of ["Northwind Traders", "Globex", "Hooli"])
  await (await team.ask(`Why did the invoice for ${name} change?`)).click("Looks right");

const { stdout } = await runKnack(team.env, "backup", join(team.env.KNACK_DATA_DIR, "backup"), "--json");
writeFileSync(join(import.meta.dirname, "taught-on-0.1.0.db.gz"), gzipSync(readFileSync(JSON.parse(stdout).file)));
