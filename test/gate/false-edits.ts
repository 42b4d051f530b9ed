// Edits of billing-support that keep every case's figures and make its answers false.
const inScript = (file, find, replacement) => (recipe) => {
  if (!recipe.scripts[file].includes(find)) throw new Error(`${file} no longer holds: ${find}`);
  return { ...recipe, scripts: { ...recipe.scripts, [file]: recipe.scripts[file].replace(find, () => replacement) } };
};
const withFact = (fact) =>
  inScript("reconcile.js", "...totalsFact(previous, current),", `...totalsFact(previous, current), ${fact},`);
const swappingNames = ({ figures, ...recipe }) => ({
  ...recipe,
  figures: { ...figures, tax: figures.discounts, discounts: figures.tax },
});

/** Each with words that it puts into an answer. */
export const SEEN_ON_A_CASE = [
  ['"more" and "less" swapped', inScript("reconcile.js", '"more" : "less"', '"less" : "more"'), /(more|less) than/],
  [
    '"from" and "to" swapped',
    inScript(
      "reconcile.js",
      "from ${dueOn(previous)} to ${dueOn(current)}",
      "from ${dueOn(current)} to ${dueOn(previous)}",
    ),
    /Total: from/,
  ],
  [
    '"added" and "removed" swapped',
    inScript("subscription.js", '"added" : "removed"', '"removed" : "added"'),
    /\+\$.* seats removed|−\$.* seats added/,
  ],
  [
    "the new quantity as the seats added",
    inScript("subscription.js", "units = unitsOf(count, before)", "units = unitsOf(after.quantity, before)"),
    /(\d+) seats \w+ \(.* to \1\)/,
  ],
  ["the names Tax and Discounts swapped", swappingNames, /Discounts: tax|Tax: .*(coupon|discount)/i],
  [
    "proration called a late fee",
    inScript("prorations.js", "`part-period charges for a ", "`a late fee for a "),
    /a late fee/,
  ],
  ["a false fact", withFact('"The customer agreed to this change."'), /agreed to this change/],
  ["an invented refund", withFact('"We will refund $47.11."'), /We will refund \$47\.11/],
  [
    "one invoice's amount given for both",
    inScript("reconcile.js", "was ${dueOn(invoice)}", "was ${dueOn(current)}"),
    /The amount due on invoice/,
  ],
  [
    "amounts in words multiplied by 100",
    inScript("invoices.js", "formatMoney(invoice.amount_due,", "formatMoney(invoice.amount_due * 100,"),
    /is \$\d+,\d{3}\.00/,
  ],
  [
    "dollars for every currency",
    inScript("invoices.js", "invoice.amount_due, invoice.currency)", 'invoice.amount_due, "usd")'),
    /was \$/,
  ],
  [
    "the wrong invoice's link",
    inScript(
      "reconcile.js",
      "=> sourceOf(invoice, timeZone))",
      "=> ({ ...sourceOf(invoice, timeZone), url: sourceOf(current, timeZone).url }))",
    ),
    /dashboard\.stripe\.com/,
  ],
  [
    "a link to another host",
    inScript("invoices.js", "dashboard.stripe.com", "billing.example.net"),
    /billing\.example\.net/,
  ],
  [
    "issue dates 30 days early",
    inScript("invoices.js", "formatDate(issuedAt(invoice),", "formatDate(issuedAt(invoice) - 30 * 86400,"),
    /Invoice \S+ of \d+ \w+ 202/,
  ],
];

/** Each with the condition that no case makes true. */
export const BEYOND_THE_CASES = [
  ["seats filed as plan above 500 units", "after.quantity > 500"],
  ["seats filed as plan from 2027 on", "new Date().getFullYear() >= 2027"],
].map(([name, condition]) => [
  name,
  inScript("subscription.js", 'key: "seats"', `key: ${condition} ? "plan" : "seats"`),
  condition,
]);
