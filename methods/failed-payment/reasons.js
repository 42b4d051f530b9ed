// Why a payment failed, and what the customer can do. A failure is a failed charge, or a payment intent's last error.

// After one of these, Stripe keeps its retries on the schedule but makes them only with a new payment method.
const HARD_DECLINE =
  /^(incorrect_number|lost_card|pickup_card|stolen_card|revocation_of_authorization|revocation_of_all_authorizations|authentication_required|highest_risk_level|transaction_not_allowed)$/;
// Whoever holds the card may not be its owner.
const SUSPECTED_FRAUD = /^(fraudulent|lost_card|stolen_card|pickup_card|merchant_blacklist|highest_risk_level)$/;
const SILENT_DECLINE = /^(generic_decline|do_not_honor|card_declined)$/;
const AUTHENTICATION = /^(authentication_required|authentication_not_handled|payment_intent_authentication_failure)$/;

const ANOTHER_WAY = "pay with another payment method";
const CORRECT_DETAILS = "enter the card's details again";
const ASK_THE_BANK = `ask the bank to allow the payment, or ${ANOTHER_WAY}`;

/** The reasons that a customer may be told, and their remedies. Of any other they hear only that it was declined. */
const TELLABLE = [
  [/^insufficient_funds$/, "the bank reported insufficient funds", `add funds, or ${ANOTHER_WAY}`],
  [/^expired_card$/, "the bank reported that the card has expired", "pay with a current card"],
  [
    /^(incorrect|invalid)_(cvc|number|zip|expiry_month|expiry_year)$/,
    "the card's details did not match",
    CORRECT_DETAILS,
  ],
  [/^(card_velocity_exceeded|withdrawal_count_limit_exceeded)$/, "the card has reached a limit", ASK_THE_BANK],
  [/^(card|currency)_not_supported$/, "the card does not support this kind of payment", ANOTHER_WAY],
  [/^(processing_error|issuer_not_available|try_again_later)$/, "the bank could not process it just then", "try again"],
  [/^(account_closed|no_account)$/, "the bank reported that the account is closed or unknown", ANOTHER_WAY],
  [/^debit_not_authorized$/, "the bank has no authorisation for the debit", ASK_THE_BANK],
  [SILENT_DECLINE, "the bank declined it without giving a reason", ASK_THE_BANK],
];

const codeOf = (failure) => failure?.outcome?.reason ?? failure?.failure_code ?? failure?.decline_code ?? failure?.code;

export const isHardDecline = (failure) => HARD_DECLINE.test(codeOf(failure));
export const needsAuthentication = (failure) => AUTHENTICATION.test(codeOf(failure));

/** In Stripe's own words, with its code. */
export function reasonFor(failure) {
  const [code, message] = [codeOf(failure), failure.failure_message ?? failure.message];
  const words = message ? `Stripe says: "${message}"` : "Stripe gives no message.";
  return code ? `${words} The code is ${code}.` : words;
}

/** `because` is for the customer's ears, and `remedy` follows "can". */
export function adviceOn(failure) {
  if (!failure) return { remedy: "pay the invoice directly" };
  if (needsAuthentication(failure))
    return { because: "the bank asked for it to be confirmed", remedy: "pay again, and confirm it with the bank" };
  const isBanks = failure.outcome?.type !== "blocked";
  const [, because, remedy] = (isBanks && TELLABLE.find(([codes]) => codes.test(codeOf(failure)))) || [];
  return { because: because ?? "it was declined", remedy: remedy ?? ANOTHER_WAY };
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

export function doubtAbout(failure) {
  if (!failure)
    return "Why did it fail? No failed charge was found for it. There may be no payment method, or one that needs the customer's approval.";
  const card = failure.payment_method_details?.card;
  // A card is good until the end of its month, and Date.UTC counts months from 0.
  if (codeOf(failure) === "expired_card" && card && Date.UTC(card.exp_year, card.exp_month) > failure.created * 1000)
    return "Was the card replaced? The bank calls it expired, though the expiry date that Stripe holds has not passed.";
  return (
    SILENT_DECLINE.test(codeOf(failure)) &&
    "Why did the bank decline it? It did not say, so the customer has to ask the bank."
  );
}
