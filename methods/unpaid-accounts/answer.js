import { formatDate, formatMoney, isoDate } from "knack";

const MOST_SHOWN = 25;
const MOST_NAMED = 8;

const urlOf = (page, { id, livemode }) =>
  `https://dashboard.stripe.com/${livemode === false ? "test/" : ""}${page}/${id}`;

/** One row for each payment, however often it was tried. */
function failures({ period, charges, invoices, timeZone }, day) {
  const inTime = charges.charges.filter(
    ({ created }) => isoDate(created, timeZone) >= period.first && isoDate(created, timeZone) <= period.last,
  );
  return [...Map.groupBy(inTime, ({ id, payment_intent }) => payment_intent ?? id).values()].map(
    ([charge, ...before]) => {
      const { customer, payment_intent: intent } = charge;
      const invoice =
        intent &&
        invoices.invoices.find(({ payments }) =>
          payments?.data.some(({ payment }) => payment?.payment_intent === intent),
        );
      const reason = (charge.outcome?.reason ?? charge.failure_code ?? "no reason given").replaceAll("_", " ");
      const retry = invoice?.next_payment_attempt ? `, next try on ${day(invoice.next_payment_attempt)}` : "";
      const now = invoice ? `${invoice.number} is still open${retry}` : "it is tied to no open invoice now";
      return {
        key: "failed",
        customerId: customer?.id ?? charge.id,
        name: customer?.name ?? customer?.email ?? customer?.id ?? "A guest",
        detail: `${before.length > 0 ? `${before.length + 1} tries, the last on ` : ""}${day(charge.created)} (${reason}); ${now}`,
        record: charge,
        field: "amount",
        page: "payments",
        invoice,
      };
    },
  );
}

/** An invoice that is charged automatically has no due date. It is late once Stripe has planned another try. */
function lateSince({ due_date, attempt_count, next_payment_attempt, created }) {
  if (due_date) return due_date < Date.now() / 1000 ? due_date : undefined;
  return attempt_count > 1 || (attempt_count > 0 && next_payment_attempt) ? created : undefined;
}

function overdue({ period, invoices, timeZone }, day) {
  return invoices.invoices
    .filter((invoice) => lateSince(invoice) && isoDate(lateSince(invoice), timeZone) <= period.last)
    .sort((a, b) => lateSince(a) - lateSince(b))
    .map((invoice) => ({
      key: "overdue",
      customerId: invoice.customer,
      name: invoice.customer_name ?? invoice.customer_email ?? invoice.customer,
      detail: `${invoice.number}, since ${day(lateSince(invoice))}`,
      record: invoice,
      field: "amount_remaining",
      page: "invoices",
    }));
}

function sentence(rows, what, isCut) {
  const names = [...new Map(rows.map(({ customerId, name }) => [customerId, name])).values()];
  if (names.length === 0) return `Nobody ${isCut ? "among those read " : ""}has ${what}.`;
  const rest = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
  const count = `${isCut ? "At least " : ""}${names.length} ${names.length === 1 ? "customer has" : "customers have"}`;
  return `${count} ${what}: ${names.slice(0, MOST_NAMED).join(", ")}${rest}.`;
}

function overdueSentences(rows, { period: { parting }, invoices, timeZone }) {
  if (!parting) return sentence(rows, "an overdue invoice", invoices.hasMore);
  const { older = [], newer = [] } = Object.groupBy(rows, ({ record }) =>
    isoDate(lateSince(record), timeZone) < parting.day ? "older" : "newer",
  );
  return `${sentence(older, parting.older, invoices.hasMore)} ${sentence(newer, parting.newer, invoices.hasMore)}`;
}

function figureOf(rows, label) {
  const [{ key, record, page }] = rows;
  const amounts = rows.map((row) => row.record[row.field]);
  const amount = amounts.reduce((sum, one) => sum + one, 0);
  const money = (one) => formatMoney(one, record.currency);
  const step =
    rows.length === 1
      ? { text: `${money(amount)}, as Stripe has it`, url: urlOf(page, record) }
      : { text: `The sum of ${rows.length} amounts = ${money(amount)}` };
  return {
    key,
    label,
    amount,
    currency: record.currency,
    cites: rows.map((row) => `${row.record.id}.${row.field}`),
    arithmetic: [step],
  };
}

/** Past the limit, the rest is one figure for each currency, so that the sums stay whole. */
function figuresOf(rows) {
  const rest = [...Map.groupBy(rows.slice(MOST_SHOWN), ({ record }) => record.currency).values()];
  return [
    ...rows.slice(0, MOST_SHOWN).map((row) => figureOf([row], `${row.name}: ${row.detail}`)),
    ...rest.map((group) => figureOf(group, `${group.length} more, as only ${MOST_SHOWN} are listed`)),
  ];
}

export default function answer(records) {
  const { period, charges, invoices, timeZone } = records;
  const day = (seconds) => formatDate(seconds, timeZone);
  const failed = period.wantsFailed ? failures(records, day) : [];
  const late = period.wantsOverdue ? overdue(records, day) : [];
  const customers = new Set([...failed, ...late].map(({ customerId }) => customerId)).size;
  const unknown =
    period.wantsOverdue && invoices.invoices.filter((one) => !one.due_date && one.attempt_count > 0 && !lateSince(one));
  const cites = [
    failed.length > 0 && "stripe.charges.search.charges",
    late.length > 0 && "stripe.invoices.summaries.invoices",
  ].filter(Boolean);
  const links = [...failed.slice(0, MOST_SHOWN), ...late.slice(0, MOST_SHOWN)].map(({ name, record, page }) => ({
    label: `${name}: ${record.number ?? "payment"}`,
    id: record.id,
    url: urlOf(page, record),
  }));
  return {
    summary: [
      period.wantsFailed && sentence(failed, `a payment that failed ${period.words}`, charges.hasMore),
      period.wantsOverdue && overdueSentences(late, records),
    ]
      .filter(Boolean)
      .join(" "),
    figures: [...figuresOf(failed), ...figuresOf(late)],
    findings: customers > 0 ? [{ key: "customers", value: customers, cites }] : [],
    facts: failed.some(({ invoice }) => late.some(({ record }) => record === invoice))
      ? ["An invoice whose payment failed is in both lists, so do not add them up."]
      : [],
    openQuestions: [
      charges?.hasMore && "Who else? Only 1,000 charges were read. Ask about a shorter period.",
      invoices.hasMore && "Who else? Only the newest 1,000 open invoices were read.",
      unknown.length > 0 &&
        `Is a payment under way for ${unknown
          .slice(0, MOST_NAMED)
          .map(({ number }) => number)
          .join(
            ", ",
          )}${unknown.length > MOST_NAMED ? " and more" : ""}? Stripe tried once and plans no other try, so I did not count that as overdue.`,
    ].filter(Boolean),
    sources:
      links.length > 0
        ? links
        : [{ label: `Stripe's ${period.wantsFailed ? "failed payments and " : ""}open invoices` }],
  };
}
