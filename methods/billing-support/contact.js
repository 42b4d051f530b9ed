// Settles who the request is about, and which Stripe customers to try.

const USUAL_ATTRIBUTES = ["stripe_customer_id", "stripe_id"];

/** The Stripe ids on a contact and its company. Other attributes count only when the usual ones hold none. */
export function stripeIdsOf({ contact, company, colleagueStripeId }) {
  // The look-up gives a colleague's id only when neither record holds one.
  if (colleagueStripeId) return [colleagueStripeId];
  const attributes = [contact, company].flatMap((record) => Object.entries(record?.custom_attributes ?? {}));
  const idsIn = (entries) => [...new Set(entries.flatMap(([, value]) => String(value).match(/\bcus_\w+/g) ?? []))];
  const usual = idsIn(attributes.filter(([name]) => USUAL_ATTRIBUTES.includes(name)));
  return usual.length > 0 ? usual : idsIn(attributes);
}

export function describeMatch(match) {
  const { label, value, name, contact, contactCount, chosenBecause } = match;
  const heldIds = stripeIdsOf(match);
  return {
    label,
    value,
    name,
    contactCount,
    chosenBecause,
    contactId: contact.id,
    contactName: contact.name ?? contact.email ?? contact.id,
    personName: contact.name,
    email: contact.email,
    url: contact.url,
    heldIds,
    stripeIds: heldIds,
    isColleaguesId: Boolean(match.colleagueStripeId),
  };
}

export default function contact({ matches, pasted, linkedOwners }) {
  const contacts = matches.map(describeMatch);
  const unknown = linkedOwners.indexOf(null);
  if (unknown >= 0) return { stop: `Stripe has no invoice ${pasted.invoiceIds[unknown]}, or it has no customer.` };

  const pastedIds = [...new Set([...linkedOwners.map(({ id }) => id), ...(pasted?.customerIds ?? [])])];
  if (pastedIds.length === 0) return { matches: contacts };

  // A pasted id says whose invoices to read. A contact is then needed only for the note.
  const holders = contacts.filter(({ heldIds }) => heldIds.some((id) => pastedIds.includes(id)));
  const possible = holders.length > 0 ? holders : contacts;
  const chosen = possible.length === 1 && pastedIds.length === 1 ? possible[0] : { label: "", value: "" };
  return { matches: [{ ...chosen, stripeIds: pastedIds, isPasted: true, isChoice: pasted.isChoice }] };
}
