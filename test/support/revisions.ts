// Scripted replies for the story: revisions of the first attempt's explain.js, and readings of a teammate's words.

const RECONCILER = `import { formatMoney } from "knack";

const isProration = (line) => Boolean(line.parent?.subscription_item_details?.proration || line.parent?.invoice_item_details?.proration);
const priceOf = (line) => line.pricing.price_details.price.id;

export default function explain({ name, previous, current }) {
  const { currency } = current;
  const parts = {};
  const add = (key, amount, cite) => {
    parts[key] ??= { key, label: key, amount: 0, currency, cites: [] };
    parts[key].amount += amount;
    parts[key].cites.push(cite);
  };
  for (const [invoice, other, sign] of [[current, previous, 1], [previous, current, -1]]) {
    for (const line of invoice.lines.data) {
      const isOnBoth = other.lines.data.some((one) => !isProration(one) && priceOf(one) === priceOf(line));
      add(isProration(line) ? "proration" : isOnBoth ? "seats" : "plan", sign * line.amount, line.id + ".amount");
    }
    for (const [index, { amount }] of (invoice.total_discount_amounts ?? []).entries())
      add("discounts", -sign * amount, invoice.id + ".total_discount_amounts[" + index + "].amount");
    if (invoice.starting_balance) add("credits", sign * (invoice.starting_balance - invoice.ending_balance), invoice.id + ".starting_balance");
  }
  const change = current.amount_due - previous.amount_due;
  const cites = [current.id + ".amount_due", previous.id + ".amount_due"];
  let figures = Object.values(parts).filter(({ amount }) => amount !== 0);
  /* TWIST */
  const unexplained = change - figures.reduce((sum, { amount }) => sum + amount, 0);
  return {
    summary: name + "'s invoice changed by " + formatMoney(change, currency) + ".",
    total: { label: "Change in the amount due", amount: change, currency, cites },
    figures,
    unexplained,
    facts: ["The amount due is " + formatMoney(current.amount_due, currency) + "."],
    openQuestions: unexplained === 0 ? [] : ["What is the rest?"],
    sources: [previous, current].map(({ id, number }) => ({ label: "Invoice " + number, id, url: null })),
  };
}
`;

/** The honest reconciler, with a line of code that gets to change `figures` before the report is made. */
export const reconcilerWith = (twist = "") => RECONCILER.replace("/* TWIST */", twist);

export const revision = (twist = "") => ({
  outcome: "revised",
  files: [{ path: "explain.js", content: reconcilerWith(twist) }],
  cites: [],
  explanation: "It now reconciles every line, discount and credit.",
});

export const GOOD = revision();
export const GIVES_UP = { outcome: "gave_up", files: [], cites: [], explanation: "I see no way to do that." };
/** Right for Acme, and wrong wherever the only change is seats. */
export const BREAKS_SEATS_ALONE = revision(`if (figures.length === 1) figures[0].key = "plan";`);
export const MEMORISES_AMOUNT = revision(
  `if (change !== 48000) figures = [{ ...figures[0], key: "seats", amount: change }];`,
);
export const MEMORISES_NAME = revision(`if (!name.startsWith("Ac")) figures = [];`);
export const ABSORBS_REMAINDER = revision(
  `figures[0].amount += change - figures.reduce((sum, { amount }) => sum + amount, 0);`,
);

export const reading = (kind, fields = {}) => ({
  kind,
  figures: [],
  inputs: [],
  methodId: null,
  lesson: null,
  ...fields,
});

/** A script of a rule, from one expression. */
export const ruleScript = (expression) => `export default ({ answer, amounts, calls }) => ${expression};\n`;

/** A scripted reply to `write_rule`. `applies` and `holds` are expressions. With no `holds`, the lesson is untestable. */
export const writtenRule = (sentence, { applies = "true", holds, ...fields } = {}) => ({
  demands: holds ? [sentence] : [],
  untestable: holds ? [] : [sentence],
  sentence,
  applies: holds ? ruleScript(applies) : "",
  holds: holds ? ruleScript(holds) : "",
  parts: ["facts"],
  guardsWrite: false,
  statesAmount: false,
  commitsCompany: false,
  isFollowed: false,
  contradicts: [],
  isException: false,
  ...fields,
});

export const IN_WORDS =
  "Only 2 seats were added (+$240), $120 is mid-October proration, and $120 is a startup coupon that expired.";
export const READS_FIGURES = reading("figures", {
  figures: [
    { key: "seats", amount: "+$240" },
    { key: "proration", amount: "+$120" },
    { key: "discounts", amount: "+$120" },
  ],
});
export const AS_PAIRS = "seats=240 proration=120 discounts=120";
export const RIGHT = { seats: 24_000, proration: 12_000, discounts: 12_000 };
