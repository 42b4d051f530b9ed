export function stripeLink(label, kind, { id, livemode }) {
  return { label, id, url: `https://dashboard.stripe.com/${livemode === false ? "test/" : ""}${kind}/${id}` };
}

/** Says whom the report is about, and how Knack knows. */
export function identify({ contact, contactCount, chosenBecause, colleagueStripeId }, { customer, isSearched }) {
  const facts = [];
  const sources = [{ label: "Intercom contact", id: contact.id, url: contact.url }];
  if (contactCount > 1)
    facts.push(`Of ${contactCount} contacts, Knack chose ${contact.name ?? contact.email}: ${chosenBecause}.`);
  if (isSearched) facts.push("Intercom holds no working Stripe id, so the customer was matched by name or address.");
  else if (colleagueStripeId) facts.push("The Stripe id comes from a colleague's contact, as this one has none.");
  if (customer?.deleted) facts.push("The customer has been deleted in Stripe.");
  if (customer) sources.push(stripeLink("Stripe customer", "customers", customer));
  return { facts, sources };
}
