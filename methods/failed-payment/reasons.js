// After one of these, Stripe keeps its retries on the schedule but makes them only with a new payment method.
const HARD_DECLINE =
  /^(incorrect_number|lost_card|pickup_card|stolen_card|revocation_of_authorization|revocation_of_all_authorizations|authentication_required|highest_risk_level|transaction_not_allowed)$/;
// Whoever holds the card may not be its owner.
const SUSPECTED_FRAUD = /^(fraudulent|lost_card|stolen_card|pickup_card|merchant_blacklist|highest_risk_level)$/;
const SILENT_DECLINE = /^(generic_decline|do_not_honor|card_declined)$/;

const codeOf = (charge) => charge?.outcome?.reason ?? charge?.failure_code;

export const isHardDecline = (charge) => HARD_DECLINE.test(codeOf(charge));

/** In Stripe's own words, with its code. */
export function reasonFor(charge) {
  const code = codeOf(charge);
  const words = charge.failure_message ? `Stripe says: "${charge.failure_message}"` : "Stripe gives no message.";
  return code ? `${words} The code is ${code}.` : words;
}

export function factsAbout(charge) {
  const card = charge.payment_method_details?.card;
  return [
    card && `The card was a ${card.brand} ending in ${card.last4}, with expiry ${card.exp_month}/${card.exp_year}.`,
    charge.outcome?.type === "blocked" && "Stripe blocked the payment before it reached the bank.",
    charge.outcome?.advice_code === "do_not_try_again" && "Stripe advises against trying this card again.",
    SUSPECTED_FRAUD.test(codeOf(charge)) && "This reason can mean fraud: tell the customer only that it was declined.",
  ];
}

export function doubtAbout(charge) {
  if (!charge)
    return "Why did it fail? No failed charge was found for it. There may be no payment method, or one that needs the customer's approval.";
  return (
    SILENT_DECLINE.test(codeOf(charge)) &&
    "Why did the bank decline it? It did not say, so the customer has to ask the bank."
  );
}
