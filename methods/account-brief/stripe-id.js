const USUAL_NAMES = ["stripe_customer_id", "stripe_id"];

function idOn(record) {
  const attributes = record?.custom_attributes ?? {};
  return [...USUAL_NAMES.map((name) => attributes[name]), ...Object.values(attributes)]
    .map((value) => /\bcus_\w+/.exec(value)?.[0])
    .find(Boolean);
}

/** The Stripe customer id that Intercom holds, under whatever attribute. The contact's own beats the company's. */
export default function stripeId({ contact, company, colleagueStripeId }) {
  return { id: idOn(contact) ?? idOn(company) ?? colleagueStripeId };
}
