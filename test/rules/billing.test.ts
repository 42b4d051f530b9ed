// Lessons on the shipped billing method, for the customers of the support week. The model's replies are scripted.
import { expect, it, onTestFinished } from "vitest";
import { withAfterthought } from "../../bench/gate/revision.ts";
import { shippedPath } from "../../src/base/resources.ts";
import { folderFiles, recipeFiles, writeFiles } from "../../src/method/files.ts";
import { loadFolder } from "../../src/method/folder.ts";
import { tempFiles } from "../new-work/support.ts";
import { reading, writtenRule } from "../support/revisions.ts";
import { supportWeek } from "../support/support-week/index.ts";
import { MAYA, OLIVE, startTeam } from "../support/team.ts";
import { GIVES_UP, SAID } from "./support.ts";

/** The gate's time grows with the suite, and these are the cases that the lessons meet. */
const CASES = ["new-subscription", "add-ons", "usage"];

/** A revision that runs these statements on the finished `report`, with every step's result as `args.steps`. */
function revising(statements, fields = () => ({})) {
  return (parent) => {
    const wrapped = withAfterthought(parent, `if (report.total) { ${statements} }`);
    const at = wrapped.steps.findIndex(({ script }) => script && !(script in parent.scripts));
    const results = wrapped.steps.slice(0, at).map(({ id }) => `steps.${id}`);
    const steps = wrapped.steps.with(at, {
      ...wrapped.steps[at],
      args: { ...wrapped.steps[at].args, steps: `[${results}]` },
    });
    const files = Object.entries(recipeFiles({ ...wrapped, steps, ...fields(parent) }))
      .filter(([path]) => !(path in parent.scripts))
      .map(([path, content]) => ({ path, content }));
    return { outcome: "revised", files, cites: [], explanation: "A scripted revision." };
  };
}

async function openBilling() {
  const shipped = await loadFolder(shippedPath("methods", "billing-support"));
  const checks = shipped.checks.filter(({ kind, name }) => kind !== "case" || CASES.includes(name));
  const files = await tempFiles({});
  onTestFinished(() => files[Symbol.asyncDispose]());
  await writeFiles(files.dir, folderFiles({ ...shipped, checks }));
  const team = await startTeam({ methods: files.dir, data: supportWeek(), replies: {} });
  onTestFinished(() => team[Symbol.asyncDispose]());
  const askAbout = (name) => team.ask(`Why did the invoice for ${name} change this month?`);
  return Object.assign(team, {
    askAbout,
    answerFor: async (name) => (await askAbout(name)).replies()[0].text,
    async teach(name, words, { read = reading("way_of_working", { lesson: words }), rule, revisions }) {
      const { recipe } = (await team.edition()).version;
      const tries = revisions.map((revise) => revise(recipe));
      Object.assign(team.model.replies, {
        read_reply: () => read,
        write_rule: () => rule,
        revise_method: () => tries.shift() ?? GIVES_UP,
      });
      const thread = await askAbout(name);
      await thread.reply(words);
      return thread;
    },
  });
}

/** An expression for every invoice that stands anywhere in a value. */
const invoicesIn = (value) =>
  `(function walk(one) { return !one || typeof one !== "object" ? [] : "amount_due" in one ? [one] : Object.values(one).flatMap(walk); })(${value})`;
const usageUp = (report) => `${report}?.figures.find(({ key, amount }) => key === "usage" && amount > 0)`;
const overdueIn = (value) =>
  `${invoicesIn(value)}.find(({ status, due_date }) => status === "open" && due_date && due_date * 1000 < Date.now())`;

it("keeps two remarks when a third lesson drops their section, and has the credit wait for an owner", async () => {
  const team = await openBilling();
  await team.teach(
    "Front",
    "whenever usage goes up we offer a one-time 50% credit on the overage. always say that they're eligible and how much it'd be",
    {
      rule: writtenRule("Say that they are eligible for a credit of half the overage.", {
        applies: `Boolean(${usageUp("amounts")})`,
        holds: `/eligible/.test(${SAID})`,
        commitsCompany: true,
      }),
      revisions: [
        revising(`const usage = ${usageUp("report")};
if (usage) report.facts.push("They are eligible for a credit of $" + (usage.amount / 200).toFixed(2) + ".");`),
      ],
    },
  );
  expect(await team.answerFor("Front")).not.toContain("eligible");
  expect(team.slack.dms(OLIVE).at(-1).text).toContain("offers or promises customers something");
  await team.clickInDm(OLIVE, "Approve");

  await team.teach("Umbrella", "always tell me if they have overdue invoices", {
    rule: writtenRule("Say so if an invoice is overdue.", {
      applies: `Boolean(${overdueIn("calls")})`,
      holds: `/Chase the overdue/.test(${SAID})`,
    }),
    revisions: [
      revising(`const late = ${overdueIn("args.steps")};
if (late) report.facts.push("Chase the overdue $" + (late.amount_remaining / 100).toFixed(2) + ".");`),
    ],
  });

  const hidingFacts = ({ hide = [] }) => ({ hide: [...hide, "facts"] });
  const keepingRemarks =
    'report.summary = [report.summary, ...report.facts.filter((fact) => /eligible|Chase/.test(fact))].join(" ");';
  await team.teach("Front", "nobody reads the confirmed bullets. drop that section", {
    rule: writtenRule("Show no confirmed facts.", { holds: "answer.facts.length === 0", parts: ["facts", "summary"] }),
    revisions: [revising("", hidingFacts), revising(keepingRemarks, hidingFacts)],
  });
  expect(team.model.askedFor("revise_method").at(-1).messages.at(-1).content).toMatch(/rejected[^]*eligible/);
  const [front, umbrella] = [await team.answerFor("Front"), await team.answerFor("Umbrella")];
  expect(front).toContain("They are eligible for a credit of $290.00.");
  expect(umbrella).toContain("Chase the overdue $999.00.");
  expect(front + umbrella).not.toContain("Confirmed");
});

it("holds the draft to all four of a teammate's demands", async () => {
  const team = await openBilling();
  const words =
    "that draft is way too robotic. use the contact's first name, no nested brackets, dont say proration, and sign off as The Lumen team";
  const firstNameIn = (value) => `JSON.stringify(${value}).match(/"contact":\\{[^{}]*?"name":"([^ "]+)/)?.[1] ?? ""`;
  const signsOff = 'if (report.reply) report.reply += "\\nThe Lumen team";';
  const robotic = 'if (report.reply) report.reply = "Hello,\\nProration (a change (of seats)).";';
  await team.teach("Kestrel", words, {
    rule: writtenRule("The draft is personal and plain, and is signed by The Lumen team.", {
      applies: "answer.reply !== null",
      holds: `[!answer.reply?.includes(${firstNameIn("calls")}) && "no first name", /\\([^)]*\\(/.test(answer.reply) && "nested brackets",
/proration/i.test(answer.reply) && "it says proration", !/The Lumen team$/.test(answer.reply) && "no sign-off"].filter(Boolean)`,
      parts: ["reply"],
    }),
    revisions: [revising(robotic + signsOff), revising(signsOff)],
  });
  expect(team.model.askedFor("revise_method").at(-1).messages.at(-1).content).toContain(
    "no first name; nested brackets; it says proration",
  );
  const { intercom } = supportWeek();
  const { name } = intercom.contacts.find(({ email }) => email?.includes("kestrel"));
  await (await team.askAbout("Kestrel")).click("Draft for customer");
  const draft = team.lastEphemeral(MAYA);
  expect(draft).toMatch(new RegExp(`Hi ${name.split(" ")[0]},[^]*The Lumen team`));
  expect(draft).not.toMatch(/proration|\([^)]*\(/i);
});

it("finds on a shipped case that a revision misses a bill that rises through a new subscription", async () => {
  const team = await openBilling();
  const flagging = (test) => revising(`if (${test}) report.facts.push("Loop in their account manager.");`);
  const billed = (calls, cite) =>
    `${invoicesIn(calls)}.find(({ id }) => ${cite}?.startsWith(id + "."))?.amount_due ?? 0`;
  const rises = (report, calls) => `${report}.total.amount > 0.2 * (${billed(calls, `${report}.total.cites.at(-1)`)})`;
  await team.teach(
    "Kestrel",
    "whenever the bill goes up by more than 20%, flag that we should loop in their account manager",
    {
      rule: writtenRule("Flag a rise of over 20% for the account manager.", {
        applies: `Boolean(amounts?.total) && ${rises("amounts", "calls")}`,
        holds: `/account manager/.test(${SAID})`,
      }),
      revisions: [
        flagging(`report.figures.some(({ key }) => key === "seats") && ${rises("report", "args.steps")}`),
        flagging(rises("report", "args.steps")),
      ],
    },
  );
  const [missing, mended] = (await team.knack.store.verdicts.list()).slice(1);
  const { title } = (await team.knack.store.checks.list()).find(
    ({ definition }) => definition.name === CASES[0],
  ).definition;
  const failed = missing.rows.filter(({ aspect, after }) => aspect === "rule" && after === "fail");
  expect(failed.map((row) => row.title).join()).toContain(title);
  expect([missing.state, mended.state]).toEqual(["rejected", "promoted"]);
});

it("learns a new figure key, once an owner has given up the shipped checks that stand in its way", async () => {
  const team = await openBilling();
  const amounts = { seats: "200", add_ons: "150", proration: "100" };
  const thread = await team.teach(
    "Kestrel",
    "sso isnt a plan change, its an add-on. put add-ons in their own line. so seats 200, add-ons 150, proration 100",
    {
      read: reading("figures", { figures: Object.entries(amounts).map(([key, amount]) => ({ key, amount })) }),
      revisions: [
        revising(
          'for (const figure of report.figures) if (figure.key === "plan" && /sso|support/i.test(figure.label)) figure.key = "add_ons";',
          ({ figures }) => ({ figures: { ...figures, add_ons: "Add-ons" } }),
        ),
      ],
    },
  );
  expect(thread.text()).toContain("add_ons is a new figure.");
  expect(await team.version()).toBe(1);
  expect(team.slack.dms(OLIVE).at(-1).text).toContain("cannot stand with an earlier one");

  await team.clickInDm(OLIVE, "Keep the new one");
  expect(await thread.figures()).toEqual({ seats: 20_000, add_ons: 15_000, proration: 10_000 });
  expect((await thread.run()).status).toBe("answered");
  expect(thread.lastReply()).toContain("Add-ons");
});
