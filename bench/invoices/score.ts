// Asks billing-support about each simulated history, through the real tools, and holds its findings against the events.
import { join } from "node:path";
import type { JsonObject } from "../../src/base/json.ts";
import { demoIntercomData, startIntercom } from "../../src/demo/intercom/index.ts";
import { startStripe, type StripeData } from "../../src/demo/stripe/index.ts";
import { findingsByKey, type FindingValues } from "../../src/method/findings.ts";
import { createSandbox } from "../../src/sandbox/sandbox.ts";
import { toolsAt } from "../../test/billing/world.ts";
import { runFolder } from "../../test/support/run-folder.ts";
import { atLeast, atMost, type Figure } from "../figure.ts";
import type { CauseKind } from "./events.ts";
import { type History, historyFor } from "./histories.ts";
import { CUSTOMER, numberOf, recordsOf } from "./records.ts";

const METHOD_DIR = join(import.meta.dirname, "../../methods/billing-support");
const CONTACT = { ...CUSTOMER, id: "6720c1a4e5b3f2a9d0c4f001", custom_attributes: { stripe_customer_id: CUSTOMER.id } };

/** The method's finding for each kind of cause that is an amount. */
const FINDINGS: Record<Exclude<CauseKind, "seats" | "billingDay" | "reissued">, string> = {
  tier: "tier_changed",
  plan: "plan_changed",
  price: "price_changed",
  itemAdded: "item_added",
  itemRemoved: "item_removed",
  usage: "usage_changed",
  billedEarly: "already_billed",
  proration: "mid_period_change",
  unusedTime: "unused_time",
  earlierProration: "earlier_proration",
  oneOff: "one_off_changed",
  pendingItems: "one_off_changed",
  couponStarted: "discount_started",
  couponEnded: "discount_ended",
  taxRate: "tax_rate_changed",
  taxStatus: "tax_status_changed",
  accountCredit: "credit_changed",
  interval: "interval_changed",
  shortFirstPeriod: "short_first_period",
  trialEnded: "trial_ended",
  longerItem: "own_interval",
};

const dayOf = (time: number): string => new Date(time * 1000).toISOString().slice(0, 10);

/** Every cause that a right answer gives, and no other. */
export function expectedCauses({ causes, followOn, asked, account }: History): FindingValues {
  const expected: FindingValues = {};
  const add = (key: string, amount: number): void => void (expected[key] = Number(expected[key] ?? 0) + amount);
  for (const { kind, amount } of causes) {
    if (kind === "billingDay") expected.billing_day_moved = dayOf(asked.created);
    else if (kind === "reissued")
      expected.replaces = account.bills
        .filter(({ isVoid }) => isVoid)
        .map(numberOf)
        .join();
    else if (kind === "seats") add(amount > 0 ? "seats_added" : "seats_removed", amount);
    else add(FINDINGS[kind], amount);
  }
  add("discount_changed", followOn.discounts);
  add("tax_followed", followOn.tax);
  add("credit_changed", followOn.credits);
  return Object.fromEntries(Object.entries(expected).filter(([, value]) => value !== 0));
}

export interface Mark {
  isRightPair: boolean;
  /** Causes that the answer leaves out, or gives another amount. */
  missed: string[];
  /** Causes that the answer gives, and that did not happen or not for that amount. */
  untrue: string[];
}

export function mark(history: History, { invoice, compared_with: against, ...given }: FindingValues): Mark {
  const expected = expectedCauses(history);
  // A change of interval in mid-period moves the billing day too, so it is true to say so and no fault not to.
  const alsoTrue: FindingValues = history.events.includes("intervalNow")
    ? { billing_day_moved: dayOf(history.asked.created) }
    : {};
  return {
    isRightPair:
      invoice === numberOf(history.asked) && (against ?? null) === (history.against && numberOf(history.against)),
    missed: Object.keys(expected).filter((key) => given[key] !== expected[key]),
    // To say that the records show no cause is to give none.
    untrue: Object.keys(given).filter((key) => key !== "not_shown" && given[key] !== (expected[key] ?? alsoTrue[key])),
  };
}

/** The newest invoice is asked about with its month or with nothing, an upgrade by its day, an older one by its number. */
function inputsFor({ asked, against, account }: History, index: number): JsonObject {
  const inputs = { customer: [CUSTOMER.name], month: null, against: null, day: null, invoice: null, amount: null };
  if (asked !== account.latest) return { ...inputs, invoice: [numberOf(asked)] };
  if (!against) return { ...inputs, day: dayOf(asked.created) };
  return index % 2 === 0 ? inputs : { ...inputs, month: dayOf(asked.created).slice(0, 7) };
}

interface Trial {
  seed: number;
  size: number;
  onMiss?: ((description: string) => void) | undefined;
}

export async function scoreHistories({ seed, size, onMiss }: Trial): Promise<Figure[]> {
  const stripe = await startStripe({ customers: [], invoices: [] });
  const contacts = [{ ...CONTACT, companyIds: [] }];
  const intercom = await startIntercom({ ...demoIntercomData(), contacts, companies: [], conversations: [] });
  const sandbox = createSandbox();
  const tools = toolsAt(stripe.url, intercom.url);
  const counts = { answered: 0, rightPairs: 0, causes: 0, named: 0, untrue: 0 };
  try {
    for (let index = 0; index < size; index++) {
      const history = historyFor(seed, index);
      stripe.data = recordsOf(history.account, history.currency) as unknown as StripeData;
      stripe.requests.length = intercom.requests.length = 0;
      const now = new Date(history.account.now * 1000).toISOString();
      const run = await runFolder(METHOD_DIR, { tools, sandbox, inputs: inputsFor(history, index), now });
      const [given, expected] = [findingsByKey(run.report ?? {}), expectedCauses(history)];
      const { isRightPair, missed, untrue } = mark(history, given);
      const isAnswered = run.status === "answered" && run.report?.unexplained === 0;
      counts.answered += Number(isAnswered);
      counts.rightPairs += Number(isRightPair);
      counts.causes += Object.keys(expected).length;
      counts.named += Object.keys(expected).length - missed.length;
      counts.untrue += untrue.length;
      if (isAnswered && isRightPair && missed.length + untrue.length === 0) continue;
      const pair = { invoice: numberOf(history.asked), compared_with: history.against && numberOf(history.against) };
      onMiss?.(
        [
          `History ${index} (${history.events.join(", ")}): ${run.status} ${run.problems.join(" ")}`,
          `  right: ${JSON.stringify({ ...pair, ...expected })}`,
          `  given: ${JSON.stringify(given)}`,
        ].join("\n"),
      );
    }
  } finally {
    await Promise.all([sandbox.close(), stripe.close(), intercom.close()]);
  }
  return [
    atLeast(`Simulated histories (seed ${seed}) answered with nothing unexplained`, counts.answered, size),
    atLeast("Histories in which the right invoices are compared", counts.rightPairs, size),
    atLeast("Causes named with their amount", counts.named, counts.causes),
    atMost("False causes", counts.untrue, 0),
  ];
}
