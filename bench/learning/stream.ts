// A seeded workspace of customers, each with one question about their November invoice.
import { demoIntercomData } from "../../src/demo/intercom/index.ts";
import type { WorkspaceData } from "../../src/demo/stage.ts";
import { buildCustomer, type StripeData } from "../../src/demo/stripe/index.ts";
import { currencyDecimals } from "../../src/method/format.ts";
import { type Report, type Sums, sumsByKey } from "../../src/method/report.ts";
import type { Run } from "../../src/store/run-records.ts";
import { CAUSE_NAMES, generateBilling } from "../../test/support/invoice-generator.ts";
import { diceFor } from "../support/dice.ts";

const STARTS =
  "Alder Bracken Cinder Dover Ember Fallow Garnet Hazel Ibis Jasper Kestrel Linden Marlo Nettle Osprey Pember Quill Rowan Sorrel Tamar".split(
    " ",
  );
const ENDS = "bury croft dale field gate holm mere ridge stead wick".split(" ");
const TRADES = ["Labs", "Systems", "Inc", "Analytics", "Studio", "Logistics"];
const FIRST_WORDS = STARTS.flatMap((start) => ENDS.map((end) => start + end));
export const MOST_TASKS = FIRST_WORDS.length;

const REQUESTS: ((name: string, email: string) => string)[] = [
  (name) => `Why did the invoice for ${name} change this month?`,
  (name) =>
    `${name} is asking in Intercom why their November invoice changed. Check Stripe and leave an internal note.`,
  (name) => `Explain the latest invoice for ${name}.`,
  (name) => `Compare the last two invoices for ${name}.`,
  (_, email) => `Why did the invoice change for ${email}?`,
];

export interface BillingTask {
  text: string;
  truth: Sums;
  total: number;
  currency: string;
  causes: string[];
}

/** A shorter stream is the start of the longer one. */
export function streamOf(seed: number, count: number): { tasks: BillingTask[]; data: WorkspaceData } {
  const dice = diceFor("learning", seed);
  const intercom = { ...demoIntercomData(), companies: [], contacts: [], conversations: [] } as ReturnType<
    typeof demoIntercomData
  >;
  const stripe = { customers: [], subscriptions: [], invoices: [] } as Required<StripeData>;
  const tasks = dice
    .shuffle(FIRST_WORDS)
    .slice(0, count)
    .map((word, index): BillingTask => {
      const serial = String(index + 1).padStart(3, "0");
      const [name, email] = [`${word} ${dice.pick(TRADES)}`, `billing@${word.toLowerCase()}.example`];
      const id = `cus_Lr${dice.between(100_000, 999_999)}n${serial}`;
      const { customer, subscriptions, invoices, truth, total, currency, causes } = generateBilling(
        seed * 1000 + index,
        id,
        { name, email },
      );
      stripe.customers.push(customer);
      stripe.subscriptions.push(...subscriptions);
      stripe.invoices.push(...invoices);
      // Namesakes make a search by name cost more calls, and a contact without the id keeps the search needed.
      for (const suffix of ["Sandbox", "EU"].slice(0, dice.between(0, 2)))
        stripe.customers.push(
          buildCustomer({
            id: `${id}${suffix}`,
            name: `${word} ${suffix}`,
            email: `${suffix.toLowerCase()}@${word.toLowerCase()}.example`,
          }),
        );
      const companyId = `6720b7f09a1d4c3e8b5fa${serial}`;
      intercom.companies.push({ id: companyId, name, custom_attributes: {} });
      intercom.contacts.push({
        id: `6720c1a4e5b3f2a9d0c4e${serial}`,
        name: `${dice.pick(["Ada", "Bruno", "Chiara", "Dmitri"])} ${dice.pick(["Okafor", "Lindqvist", "Tanaka", "Moreau"])}`,
        email,
        custom_attributes: dice.oneIn(10) ? {} : { stripe_customer_id: id },
        companyIds: [companyId],
      });
      return { text: dice.pick(REQUESTS)(name, email), truth, total, currency, causes };
    });
  return { tasks, data: { intercom, stripe } };
}

export const causesMissingFrom = (tasks: BillingTask[]): string[] =>
  CAUSE_NAMES.filter((name) => !tasks.some(({ causes }) => causes.includes(name)));

function keysInPlay({ truth }: BillingTask, report: Report): string[] {
  const sums = sumsByKey(report);
  return Object.keys({ ...truth, ...sums }).filter((key) => truth[key] || sums[key]);
}

/** Every figure, the total and the currency are the generator's, with nothing left unexplained. */
export function isRight(task: BillingTask, { status, report }: Pick<Run, "status" | "report">): boolean {
  if (status !== "answered" || !report) return false;
  const sums = sumsByKey(report);
  const isWhole =
    report.total?.amount === task.total && report.total.currency === task.currency && report.unexplained === 0;
  return isWhole && keysInPlay(task, report).every((key) => (sums[key] ?? 0) === (task.truth[key] ?? 0));
}

/** What a teammate who knows the truth would type, such as "seats=240 discounts=-12.5". */
export function correctionFor(task: BillingTask, report: Report): string {
  const keys = keysInPlay(task, report);
  return (keys.length > 0 ? keys : ["seats"])
    .map((key) => `${key}=${(task.truth[key] ?? 0) / 10 ** currencyDecimals(task.currency)}`)
    .join(" ");
}
