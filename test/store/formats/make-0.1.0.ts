// Made 0.1.0.db.gz and 0.1.0.json.gz: a store that a team has used, with work left in every state.
// It runs on release 0.1.0 (commit 39f4742) and no later one. Copy it into a checkout of that commit, and run it there:
//   node test/store/formats/make-0.1.0.ts
// Every model reply is scripted.
import { match } from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { stringify } from "yaml";
import { RECIPE } from "../../new-work/folders.ts";
import { runKnack } from "../../ops/served.ts";
import { AS_PAIRS, GIVES_UP, GOOD, reading } from "../../support/revisions.ts";
import { ACME, HARBOR, JUNIPER, MAYA, OLIVE, SAM } from "../../support/team.ts";
import { contentsOf, KEY } from "./library.ts";
import * as parcels from "../../new-work/support.ts";

const { answer, call, lateScript, lookUps, revision } = parcels;
const QUESTIONING = lateScript().replace("figures: [", 'openQuestions: ["Is the depot shut?"], figures: [');
const COUNTS_LOST = revision({ "answer.js": lateScript(["late", "lost"]) });

await using team = await parcels.startCarrierTeam({ env: { KNACK_ENCRYPTION_KEY: KEY } });
const { replies } = team.model;
const threads = {};

async function knack(...args) {
  const { stdout, stderr } = await runKnack(team.env, ...args, "--json");
  await team.settle();
  return JSON.parse(stdout || stderr);
}

/** Asks, and keeps the thread under a name for the tests. */
async function ask(name, text, options?) {
  const thread = await team.ask(text, options);
  threads[name] = thread.at;
  return thread;
}

async function correct(thread, text, revised, user = MAYA) {
  replies.revise_method = () => revised;
  await thread.reply(text, user);
}

/** Adds a method like the one for late parcels, which answers "`request` for NAME". */
async function addMethod(id, request, fields = {}) {
  const routing = { examples: [`${request} for Northwind`, `${request} for this customer`], declines: [] };
  const method = { format: 1, id, title: request, description: `${request}.`, routing, ...RECIPE, ...fields };
  await using folder = await parcels.tempFiles({ "method.yaml": stringify(method), "answer.js": lateScript() });
  match((await knack("propose", folder.dir, "--approve")).state, /promoted/);
}

async function teachTask(name, request, turns, description) {
  replies.tools = ({ messages }) => turns[messages.length / 2 - 1];
  replies.describe_method = () => description;
  const thread = await ask(name, request);
  await thread.click("Looks right");
  return thread;
}

// billing-support: a shortcut (v2), a learned correction (v3), an answer that v3 shows wrong, and a held correction.
replies.revise_method = () => GIVES_UP;
const learned = await ask("learned", ACME);
const shownWrong = await ask("shownWrong", "Why did Acme's invoice go up?", { user: SAM });
await (await ask("confirmed", JUNIPER)).click("Looks right");
await correct(learned, AS_PAIRS, GOOD);
match(learned.text(), /Learned: billing-support v3/);
match(shownWrong.text(), /v3 shows that this answer was wrong/);
const held = await ask("held", JUNIPER, { user: SAM });
await held.reply("seats=0 plan=360");
match(held.text(), /binds only if an owner agrees/);

// parcel-claims: a taught method that writes, which an owner has approved.
const claiming = [...lookUps(), call("carrier.open_claim", { account_id: "acct_7Hq2Lm" })];
const writing = await teachTask(
  "writing",
  "Open a claim for Acme",
  [...claiming, answer(lateScript(), { name: "parcel-claims" })],
  {
    title: "Parcel claims",
    description: "Opens a claim with the carrier.",
    examples: ["Open a claim for Northwind", "File a claim for Northwind"],
    declines: [],
  },
);
await team.clickInDm(OLIVE, "Approve");
match(writing.text(), /Learned: parcel-claims v1/);

// late-parcels: a taught method (v1), a lesson on wording (v2), and an open correction.
const counting = [
  call("carrier.find_account", { name: "Juniper Labs" }),
  call("carrier.list_parcels", { account_id: "acct_2Wd8Kp" }),
  answer(QUESTIONING),
];
const taught = await teachTask("taught", "How many of Juniper Labs' parcels are late?", counting, parcels.DESCRIPTION);
match(taught.text(), /Learned: late-parcels v1/);
const wording = await ask("wording", parcels.HARBOR_LATE);
replies.read_reply = () =>
  reading("way_of_working", { lesson: "List open questions first.", firstSection: "openQuestions" });
const { scripts: _scripts, ...recipe } = (await team.edition("late-parcels")).version.recipe;
const laidOut = stringify({ ...recipe, layout: ["openQuestions"] });
await correct(wording, "Always list open questions first", revision({ "method.yaml": laidOut }));
match(wording.text(), /Learned: late-parcels v2/);
const open = await ask("open", parcels.LATE);
await correct(open, "late=3", GIVES_UP, SAM);
match(open.lastReply(), /These figures are Sam's/);

// delay-report: a correction whose version was undone.
await addMethod("delay-report", "Delay report");
const undone = await ask("undone", "Delay report for Acme");
await correct(undone, "late=3", COUNTS_LOST);
await undone.click("Undo", SAM);
match(undone.text(), /delay-report v1 is the default again/);

// depot-audit and courier-review need approval: one fix was declined, and one still waits.
await addMethod("depot-audit", "Depot audit", { approval: true });
await correct(await ask("declined", "Depot audit for Acme"), "late=3", COUNTS_LOST);
await team.clickInDm(OLIVE, "Decline");
await addMethod("courier-review", "Courier review", { approval: true });
const waitingFix = await ask("waitingFix", "Courier review for Acme");
await correct(waitingFix, "late=3", COUNTS_LOST);
match(waitingFix.text(), /waits for an owner's approval/);

// owed: a retired check, and an edit that waits because it changes the owners.
const owed = join(team.env.KNACK_DATA_DIR, "owed");
await knack("methods", "new", "owed", owed);
await knack("propose", owed, "--approve");
const retired = (await knack("methods", "show", "owed")).checks.find(({ kind }) => kind === "invariant");
await knack("methods", "retire-check", retired.id);
const edit = (file, from, to) =>
  writeFileSync(join(owed, file), readFileSync(join(owed, file), "utf8").replace(from, to));
edit("method.yaml", "scope:\n", `scope:\n  owners: [${OLIVE}, ${SAM}]\n`);
edit("answer.js", "There are older open invoices, which were not read.", "Older open invoices were not read.");
const waitingEdit = await knack("propose", owed);
match(waitingEdit.state, /waiting/);

await team.ask("remember that Globex pays by wire");
await team.ask("remember that Initech is on the Growth plan");
await team.ask("remember that Initech is on the Scale plan", { user: SAM });
await team.dm("remember that refunds above the usual amount need a second pair of eyes");

// The server stops for its upgrade with two jobs queued: a correction to learn from, and a question.
await addMethod("shipping-summary", "Shipping summary");
const queuedLesson = await ask("queuedLesson", "Shipping summary for Acme");
const { queue } = team.knack.store;
const add = queue.add.bind(queue);
const stopped = Promise.withResolvers();
queue.add = (kind, ...rest) => {
  if (kind.lane === "learn") stopped.resolve(queue.stop());
  return add(kind, ...rest);
};
await team.slack.reply(MAYA, queuedLesson.at, "late=3");
await stopped.promise;
threads.queuedTask = await team.slack.mention(SAM, "C0GENERAL", HARBOR);

const channels = ["C0SUPPORT", "C0GENERAL", "D0MAYA", "D0SAM", "D0OLIVE"];
const left = {
  threads,
  ids: { retiredCheck: retired.id, waitingEdit: waitingEdit.id },
  messages: channels.flatMap((channel) => team.slack.seenBy("nobody", channel)),
  notes: team.intercom.notes,
  records: await contentsOf(team.app),
};
const { stdout } = await runKnack(team.env, "backup", join(team.env.KNACK_DATA_DIR, "backup"), "--json");
writeFileSync(join(import.meta.dirname, "0.1.0.db.gz"), gzipSync(readFileSync(JSON.parse(stdout).file)));
writeFileSync(join(import.meta.dirname, "0.1.0.json.gz"), gzipSync(JSON.stringify(left)));
