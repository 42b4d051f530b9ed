import { resultsOf } from "./records.js";

export default function oneCustomer({ report, calls, writes }) {
  // A team's own version may still find the customer in Intercom alone.
  const found = [...resultsOf(calls, "customers.find"), ...resultsOf(calls, "intercom.contacts.find")];
  const [who] = found.flatMap(({ matches }) => matches);
  if (!who) return ["the customer was not confirmed"];
  const customers = [...new Set([who.stripe?.id, ...calls.map(({ args }) => args.customer)].filter(Boolean))];
  const isLinked = (id) => report.sources.some((source) => source.id === id && source.url?.includes(id));
  return [
    customers.length > 1 && "the records of several Stripe customers were read",
    !report.summary.includes(who.name) && "the summary does not name the customer",
    ![who.contact?.id, ...customers].filter(Boolean).every(isLinked) &&
      "the sources do not link the contact and the Stripe customer",
    writes.some(({ args }) => args.contactId !== who.contact?.id) && "a note would go to another contact",
  ].filter(Boolean);
}
