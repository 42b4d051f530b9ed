const isSame = (a, b) => Boolean(a) && a.toLowerCase() === b?.toLowerCase();

function foundBySearch(customers, name, email) {
  const byName = customers.filter((customer) => isSame(name, customer.name));
  const byEmail = customers.filter((customer) => isSame(email, customer.email));
  const byBoth = byName.filter((customer) => byEmail.includes(customer));
  // A search also returns names that merely contain this one, and those are other customers.
  return byBoth.length > 0 ? byBoth : [...new Set([...byName, ...byEmail])];
}

/** The Stripe customers that this Intercom customer can be. With several, Knack asks which. */
export default function account({ linked, searched, name, email, chosen }) {
  const found = linked ? [linked] : foundBySearch(searched, name, email);
  if (found.length === 0) return { matches: [{ label: name, value: name }] };
  const picked = found.filter(({ id }) => id === chosen);
  return {
    matches: (picked.length > 0 ? picked : found).map((customer) => ({
      label: [customer.name, customer.email, customer.id].filter(Boolean).join(", "),
      value: customer.id,
      customer,
      isSearched: !linked,
    })),
  };
}
