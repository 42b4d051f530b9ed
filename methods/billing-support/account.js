// Settles which Stripe customer is meant. Several matches become a question to the asker.

const LEGAL_FORM = /[\s,]+(inc|llc|ltd|limited|corp|corporation|co|gmbh|plc|ag|bv|sa|sas|pty)\.?$/;

const plainName = (name) =>
  name
    ?.toLowerCase()
    .replace(LEGAL_FORM, "")
    .replaceAll(/[\s.,]+/g, "");
const plainEmail = (email) => email?.toLowerCase();
const isSame = (plain, a, b) => Boolean(plain(a)) && plain(a) === plain(b);

function toMatch({ id, name, email, deleted }, foundBy, contact) {
  const details = [email, id, deleted && "deleted"].filter(Boolean).join(", ");
  return {
    label: `${name ?? contact.name ?? "Stripe customer"} (${details})`,
    value: `${contact.value} ${id}`.trim(),
    id,
    name,
    email,
    deleted,
    foundBy,
  };
}

function whyNone({ stripeIds, isPasted, name }, onFile) {
  const reasons = stripeIds.map((id, index) =>
    onFile[index].customerExists ? `The Stripe customer ${id} has no invoices.` : `Stripe has no customer ${id}.`,
  );
  if (isPasted) return reasons;
  if (reasons.length === 0) reasons.push(`${name} has no Stripe id in Intercom.`);
  return [...reasons, "A search of Stripe found no one else with that name or e-mail address."];
}

export default function account({ contact, onFile, found }) {
  const known = onFile.flatMap(({ customer }) => customer ?? []);
  const live = known.filter(({ deleted }) => !deleted);
  const others = (found ?? []).filter(({ id }) => !contact.stripeIds.includes(id));
  // The search also finds "Harborview" for "Harbor", so only a whole name or the address is taken as a match.
  const alike = others.filter(
    ({ name, email }) => isSame(plainEmail, email, contact.email) || isSame(plainName, name, contact.name),
  );
  const matches = [
    ...(live.length > 0 ? live : known).map((customer) => toMatch(customer, "id", contact)),
    ...alike.map((customer) => toMatch(customer, "search", contact)),
  ];
  if (matches.length > 0) return { matches };

  const near = others.map((customer) => toMatch(customer, "search", contact));
  if (near.length > 1) return { matches: near };
  const hint = near.map(({ label }) => `If you mean ${label}, ask again with that id.`);
  return { stop: [...whyNone(contact, onFile), ...hint].join(" ") };
}
