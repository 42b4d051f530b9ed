// Stripe's codes for a refund, in words. `told` is for the customer, and is left out where the cause is the team's matter.

const FAILURES = {
  expired_or_canceled_card: { why: "the card has expired or was closed", told: true },
  lost_or_stolen_card: { why: "the card was reported lost or stolen", told: false },
  declined: { why: "the bank declined it", told: true },
  charge_for_pending_refund_disputed: { why: "the payment was disputed while the refund was pending", told: true },
  insufficient_funds: { why: "the Stripe balance stayed too low to cover it", told: false },
  merchant_request: { why: "the team asked Stripe to stop it", told: false },
};
const DELAYS = {
  processing: { why: "it is still being processed", told: true },
  charge_pending: { why: "the original payment has not settled yet", told: true },
  insufficient_funds: { why: "the Stripe balance is too low to cover it", told: false },
};

function because(known, code) {
  const { why, told } = known[code] ?? {
    why: code && code !== "unknown" ? `Stripe's code is ${code}` : "Stripe gives no reason",
  };
  return { forTeam: `: ${why}`, forCustomer: told ? `, because ${why}` : "" };
}

/** `team` and `customer` finish a sentence that starts with the refund. `date` is when it was issued. */
export function describe(refund, date) {
  const last4 = refund.charge.payment_method_details?.card?.last4;
  const to = last4 ? `the card ending in ${last4}` : "the original payment method";
  const issued = `was issued on ${date}`;
  switch (refund.status) {
    case "succeeded":
      return {
        state: "sent",
        key: "sent",
        team: `was sent on ${date}, to ${to}.`,
        customer: `was sent on ${date}, to ${to}.`,
      };
    case "failed": {
      const { forTeam, forCustomer } = because(FAILURES, refund.failure_reason);
      const customer = `${issued}, but it did not go through${forCustomer}. I'm sorry: that money has not reached you.`;
      return {
        state: "failed",
        key: "failed",
        team: `${issued} and failed${forTeam}. The money did not reach them.`,
        customer,
      };
    }
    case "canceled": {
      const text = `${issued} and then cancelled, so no money was sent.`;
      return { state: "cancelled", key: "failed", team: text, customer: text };
    }
    case "requires_action":
      return {
        state: "waiting for the customer",
        key: "pending",
        team: `${issued}, and is waiting for the customer to give Stripe their bank details.`,
        customer: `${issued}, and is waiting for your bank details. Please look for an e-mail from Stripe that asks for them.`,
      };
    case "pending": {
      const { forTeam, forCustomer } = because(DELAYS, refund.pending_reason);
      return {
        state: "pending",
        key: "pending",
        team: `${issued} and is pending${forTeam}.`,
        customer: `${issued} and has not been sent yet${forCustomer}.`,
      };
    }
    default:
      return undefined;
  }
}
