import { resultsOf } from "./records.js";

export default function oneCustomer({ report, calls, writes }) {
  const [who] = resultsOf(calls, "intercom.contacts.find").flatMap(({ matches }) => matches);
  if (!who) return ["the customer was not confirmed in Intercom"];
  const customers = [...new Set(calls.flatMap(({ args }) => args.customer ?? []))];
  const isLinked = (id) => report.sources.some((source) => source.id === id && source.url?.includes(id));
  return [
    customers.length > 1 && "the records of several Stripe customers were read",
    !report.summary.includes(who.name) && "the summary does not name the customer",
    ![who.contact.id, ...customers].every(isLinked) && "the sources do not link the contact and the Stripe customer",
    writes.some(({ args }) => args.contactId !== who.contact.id) && "a note would go to another contact",
  ].filter(Boolean);
}
