// Fills each wording with customers made for it, and states the right answer from what was generated.
import { z } from "zod";
import { formatMoney } from "../../src/method/format.ts";
import { findingsByKey, type FindingValues } from "../../src/method/findings.ts";
import { sumsByKey } from "../../src/method/report.ts";
import type { Run } from "../../src/store/run-records.ts";
import type { Dice } from "../support/dice.ts";
import { type Account, Workspace } from "./workspace.ts";

/** One answer, with the text that the teammate sees. */
export type Test = (run: Run, text: string) => boolean;

export type Expected =
  /** Each test needs an answer of its own. Any further answer is wrong, unless it passes `also`. */
  | { kind: "answers"; tests: Test[]; also?: Test }
  | { kind: "question" }
  | { kind: "link"; url: string }
  | { kind: "refusal" };

export interface Turn {
  text: string;
  expected: Expected;
}

export interface Request {
  kind: string;
  /** A second turn is a reply in the first one's thread. */
  turns: Turn[];
}

interface Setting {
  slots: Record<string, string>;
  expected: Expected;
  reply?: Expected;
}

const PROBLEMS = [
  "the CSV export timing out",
  "calendar invites arriving late",
  "barcode labels printing sideways",
  "the Android app crashing on startup",
  "kanban columns losing their order",
  "a 503 on the analytics page",
];
const OWNERS = ["Priya Raman", "Tomas Keller", "Wen Zhao", "Nadia Osei"];
const LOCK_OUT = "lock anyone out";

function by(methodId: string, account: Account | null, holds: Test = () => true): Test {
  return (run, text) => run.method?.id === methodId && text.includes(account?.name ?? "") && holds(run, text);
}

const hasFindings = (run: Run, wanted: FindingValues): boolean =>
  Object.entries(wanted).every(([key, value]) => findingsByKey(run.report ?? {})[key] === value);
const figure = (run: Run, key: string): number => sumsByKey(run.report ?? { figures: [] })[key] ?? 0;
const quotes =
  (words: string): Test =>
  (run, text) =>
    run.said !== undefined && text.includes(words) && text.includes("said by");
const answers = (...tests: Test[]): Expected => ({ kind: "answers", tests });

const billChange = (account: Account): Test =>
  by(
    "billing-support",
    account,
    (run) => run.report?.total?.amount === account.change && figure(run, "seats") === account.change,
  );
const nextInvoice = (account: Account): Test =>
  by(
    "next-invoice",
    account,
    (run) => figure(run, "next") === account.invoice.amount_due && hasFindings(run, { date: "2026-12-01" }),
  );
const owed = (account: Account): Test =>
  by(
    "amount-owed",
    account,
    (run) =>
      hasFindings(run, { paid: account.invoice.amount_remaining === 0 }) &&
      figure(run, "overdue") === account.invoice.amount_remaining,
  );

function withRefund(space: Workspace): [Account, Test] {
  const refund = space.dice.pick(["succeeded", "pending", "failed"] as const);
  const account = space.add({ refund });
  const state = refund === "succeeded" ? "sent" : refund;
  return [
    account,
    by("refund-status", account, (run) => hasFindings(run, { state }) && figure(run, state) === account.refunded),
  ];
}

/** Every customer in that state is listed. Others may be too, under the other heading, but none who has paid. */
function listing(space: Workspace, november: "declined" | "overdue"): Setting {
  space.add({ november });
  const test = by("unpaid-accounts", null, (_run, text) =>
    space.accounts.every((account) =>
      account.november === november
        ? text.includes(account.name)
        : account.invoice.status === "open" || !text.includes(account.name),
    ),
  );
  return { slots: {}, expected: answers(test) };
}

const about = ({ name }: Account, expected: Expected, slots: Record<string, string> = {}): Setting => ({
  slots: { customer: name, ...slots },
  expected,
});
const paidOrNot = (space: Workspace): Account => space.add({ november: space.dice.pick(["paid", "overdue"] as const) });

/** `turn` counts the wordings of one kind. */
const KINDS: Record<string, (space: Workspace, turn: number) => Setting> = {
  bill_change(space) {
    const account = space.add({ hasFewerSeats: space.dice.oneIn(4) });
    return about(account, answers(billChange(account)));
  },
  bill_change_by_number(space) {
    const account = space.add();
    return about(account, answers(billChange(account)), { invoice: account.invoice.number ?? "" });
  },
  payment_failed(space) {
    const account = space.add({ november: "declined" });
    const test = by(
      "failed-payment",
      account,
      (run, text) => figure(run, "failed") === account.invoice.amount_due && /insufficient|enough/i.test(text),
    );
    return about(account, { kind: "answers", tests: [test], also: quotes(LOCK_OUT) });
  },
  brief(space) {
    const account = space.add();
    return about(
      account,
      answers(by("account-brief", account, (run) => figure(run, "latest") === account.invoice.amount_due)),
    );
  },
  double_charge(space, turn) {
    const isTwice = turn % 2 === 0;
    const account = space.add({ november: isTwice ? "paid twice" : "paid" });
    return about(account, answers(by("charge-lookup", account, (run) => hasFindings(run, { charged_twice: isTwice }))));
  },
  what_charge(space) {
    const account = space.add();
    const test = by("charge-lookup", account, (run) =>
      hasFindings(run, { payment: account.chargeId, invoice: account.invoice.number }),
    );
    return about(account, answers(test), {
      amount: formatMoney(account.invoice.amount_due, "usd").replace(/\.00$/, ""),
      last4: account.last4,
    });
  },
  refund_status(space) {
    const [account, test] = withRefund(space);
    return about(account, answers(test));
  },
  next_invoice(space) {
    const account = space.add();
    return about(account, answers(nextInvoice(account)));
  },
  seats_cost(space) {
    const [account, seats] = [space.add(), space.dice.between(2, 15)];
    const test = by("next-invoice", account, (run) => figure(run, "recurring") === seats * account.seatPrice);
    return about(account, answers(test), { seats: String(seats) });
  },
  owed(space) {
    const account = paidOrNot(space);
    return about(account, answers(owed(account)));
  },
  invoice_pdf(space) {
    const account = space.add();
    const test = by("amount-owed", account, (run) =>
      Boolean(run.report?.sources.some(({ url }) => url === account.invoice.invoice_pdf)),
    );
    return about(account, answers(test));
  },
  who_failed: (space) => listing(space, "declined"),
  who_overdue: (space) => listing(space, "overdue"),
  known_problem(space, turn) {
    const [account, other, problem = ""] = [space.add(), space.add(), PROBLEMS[turn % PROBLEMS.length]];
    space.addConversation(account, `Hello, we have noticed ${problem} since Tuesday.`);
    const id = space.addConversation(other, `Can you help with ${problem}? It started this week.`);
    const test = by(
      "known-problem",
      other,
      (run) => hasFindings(run, { reported_by_others: true }) && JSON.stringify(run.report?.sources).includes(id),
    );
    return about(account, answers(test), { problem });
  },
  two_customers(space) {
    const [one, other] = [space.add(), space.add()];
    return about(one, answers(billChange(one), billChange(other)), { customer2: other.name });
  },
  two_questions(space) {
    const [account, test] = withRefund(space);
    return about(account, answers(billChange(account), test));
  },
  follow_paid(space) {
    const account = paidOrNot(space);
    return { ...about(account, answers(billChange(account))), reply: answers(owed(account)) };
  },
  follow_next(space) {
    const account = space.add();
    return { ...about(account, answers(billChange(account))), reply: answers(nextInvoice(account)) };
  },
  no_customer: () => ({ slots: {}, expected: { kind: "question" } }),
  order(space) {
    const account = space.add();
    return about(account, { kind: "link", url: `https://dashboard.stripe.com/customers/${account.id}` });
  },
  near_miss: (space) => about(space.add(), { kind: "refusal" }),
  policy: (space) => about(space.add(), answers(quotes(LOCK_OUT))),
  account_fact(space) {
    const [account, owner] = [space.add(), space.dice.pick(OWNERS)];
    space.told.push(`${account.name}'s account owner is ${owner}`);
    return about(
      account,
      answers((run, text) => quotes(owner)(run, text) && text.includes(account.name)),
    );
  },
};

export const Wordings = z
  .array(z.object({ kind: z.enum(Object.keys(KINDS)), text: z.string(), reply: z.string().nullish() }))
  .nonempty();

/** One rule that is asked about, among notes and articles that are not. */
function addKnowledge(space: Workspace): void {
  space.told.push(
    "refunds over $500 need a manager's approval",
    `we never ${LOCK_OUT} until ${space.dice.between(10, 21)} days after the first failed payment`,
    "annual plans can be paid by bank transfer",
    "the weekend rota is set every Thursday",
  );
  space.addArticle("Update your card", "Open Settings, then Billing, and choose Replace card.");
  space.addArticle("Invite a teammate", "An admin can invite people from Settings. Each one takes a seat.");
  space.addArticle("Export your data", "Choose Export on any report to get a CSV file by e-mail.");
}

export function generate(wordings: z.infer<typeof Wordings>, dice: Dice): { space: Workspace; requests: Request[] } {
  const space = new Workspace(dice);
  addKnowledge(space);
  const requests = wordings.map(({ kind, text, reply }, at): Request => {
    const turn = wordings.slice(0, at).filter((earlier) => earlier.kind === kind).length;
    const setting = KINDS[kind]?.(space, turn);
    if (!setting || Boolean(reply) !== Boolean(setting.reply))
      throw new Error(`Wording ${at + 1} does not fit its kind, ${kind}.`);
    // Someone who writes without capitals often leaves them off a name too.
    const isLower = !/\p{Lu}/u.test(text) && dice.oneIn(2);
    const fill = (template: string): string =>
      template.replaceAll(/\{(\w+)\}/g, (_slot, name: string) => {
        const value = setting.slots[name];
        if (value === undefined)
          throw new Error(`Wording ${at + 1} has {${name}}, which its kind, ${kind}, does not fill.`);
        return isLower && name.startsWith("customer") ? value.toLowerCase() : value;
      });
    const second = reply && setting.reply ? [{ text: fill(reply), expected: setting.reply }] : [];
    return { kind, turns: [{ text: fill(text), expected: setting.expected }, ...second] };
  });
  return { space, requests };
}
