import { resultsOf } from "./records.js";

/** What the records must hold at the least. It is written apart from the method, so that a revision cannot change it. */
export default function stateMatchesRecords({ report, calls }) {
  const found = Object.fromEntries((report.findings ?? []).map(({ key, value }) => [key, value]));
  const read = (tool, key) => resultsOf(calls, `stripe.${tool}.list`).flatMap((result) => result[key ?? tool] ?? []);
  const invoice = read("invoices").find(({ number }) => number && number === found.invoice);
  if (found.invoice && !invoice) return [`the invoice ${found.invoice} is not in the records`];
  const paidBy = (invoice?.payments?.data ?? []).flatMap(({ payment }) => [payment.payment_intent, payment.charge]);
  const isOwn = ({ id, payment_intent: intent }) => !invoice || [id, intent].some((one) => one && paidBy.includes(one));
  const [charges, intents] = [read("charges").filter(isOwn), read("paymentIntents").filter(isOwn)];
  const has = (records, status) => records.some((record) => record.status === status);
  const codes = [
    ...charges.flatMap(({ failure_code: code, outcome }) => [code, outcome?.reason]),
    ...intents.flatMap(({ last_payment_error: error }) => [error?.code, error?.decline_code]),
  ];
  const isOpen = !invoice || invoice.status === "open";
  const holds = {
    failed: isOpen && (has(charges, "failed") || codes.some(Boolean) || invoice?.attempt_count > 0),
    "waiting for authentication":
      isOpen && (has(intents, "requires_action") || codes.some((code) => code?.includes("authentication"))),
    "no way to pay": isOpen && has(intents, "requires_payment_method") && !has(charges, "failed"),
    processing: isOpen && (has(charges, "pending") || has(intents, "processing")),
    "part paid": isOpen && invoice?.amount_paid > 0,
    "awaiting payment": isOpen,
    paused: read("subscriptions").some(({ pause_collection: pause }) => pause) && !has(charges, "failed"),
    "written off": invoice?.status === "uncollectible",
    paid: invoice ? invoice.status === "paid" : has(charges, "succeeded"),
    voided: invoice?.status === "void",
  };
  return holds[found.state] === false ? [`the records do not show the state "${found.state}"`] : [];
}
