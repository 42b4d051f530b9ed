export default function oneCustomer({ report, calls, writes }) {
  const [who, another] = calls.findLast(({ tool }) => tool === "customers.find")?.result.matches ?? [];
  if (!who || another) return ["the customer was not confirmed"];
  const isLinked = ({ id }) => report.sources.some((source) => source.id === id && source.url?.includes(id));
  return [
    calls.some(({ args }) => args.customer && args.customer !== who.stripe?.id) &&
      "another customer's records were read",
    !report.summary.includes(who.name) && "the summary does not name the customer",
    ![who.contact, who.stripe].filter(Boolean).every(isLinked) &&
      "the sources do not link the contact and the Stripe customer",
    writes.some(({ args }) => args.contactId && args.contactId !== who.contact?.id) &&
      "a note would go to another contact",
  ].filter(Boolean);
}
