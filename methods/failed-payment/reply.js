// The reply for the customer. It names no code, no fraud and nothing of the books, and promises only what Stripe has scheduled.
import { adviceOn, isHardDecline } from "./reasons.js";
import { errorOf, isPast, STATES } from "./states.js";

/** A contact that is named after the company, or by an address, has no first name. */
function greeting({ contact, company }) {
  const [first = ""] = contact?.name && contact.name !== company?.name ? contact.name.split(" ") : [];
  return /^\p{L}[\p{L}'’-]+$/u.test(first) ? `Hi ${first},` : "Hello,";
}

function retry(payment, day) {
  const at = payment.invoice.next_payment_attempt;
  if (!at) return "No further attempt is scheduled.";
  if (isHardDecline(errorOf(payment))) return "We cannot try that payment method again.";
  return isPast(at) ? "" : `The next attempt is scheduled for ${day(at)}.`;
}

/** The answer, and then what happens next and what they can do. */
function sentencesOn(payment, { day, money }) {
  const { state, invoice, failure, attempts, subscription } = payment;
  const record = invoice ?? failure;
  const amount = money(record[STATES[state][2]], record);
  const bill = invoice && (invoice.number ? `invoice ${invoice.number}` : `your invoice of ${day(invoice.created)}`);
  const yours = `Your payment of ${amount}${bill ? ` for ${bill}` : ""}`;
  const { because, remedy } = adviceOn(errorOf(payment));
  const failed = `${yours} did not go through${failure ? ` on ${day(failure.created)}` : ""}${because ? `, because ${because}` : ""}.`;
  const due = invoice?.due_date ? `It ${isPast(invoice.due_date) ? "was" : "is"} due on ${day(invoice.due_date)}.` : "";
  switch (state) {
    case "failed":
      return [failed, retry(payment, day), `You can ${remedy}.`];
    case "authentication":
      return [
        `${yours} has not gone through yet, because your bank needs you to confirm it.`,
        "Please open the invoice and follow your bank's security check. You do not need a new card.",
      ];
    case "noMethod":
      return [
        `We could not take your payment of ${amount} for ${bill}, because we had no payment method to charge.`,
        "Please open the invoice to add one and pay.",
      ];
    case "processing":
      return [`${yours} is still being processed by the bank.`, "Please do not pay it again in the meantime."];
    case "partPaid":
      return [
        `We have received ${money(invoice.amount_paid, invoice)} of the ${money(invoice.amount_due, invoice)} on ${bill}, so ${amount} is left to pay.`,
        due,
      ];
    case "instructed":
      return [`${yours} has not reached us yet.`, "Please open the invoice and follow its payment instructions.", due];
    case "awaiting":
      return [`${yours} has not reached us yet.`, due];
    case "paused": {
      const at = subscription.pause_collection.resumes_at;
      return [
        `No payment failed: payments on your subscription are paused, so we did not charge the ${amount} for ${bill}.`,
        at ? `Payments are set to start again on ${day(at)}.` : "",
        "There is nothing that you need to do now.",
      ];
    }
    case "writtenOff":
      return [failure ? failed : `${yours} has not reached us.`, "No further attempt is scheduled."];
    case "recovered":
      return [
        failed,
        `It was then paid on ${day(invoice.status_transitions.paid_at)}, so nothing is left to pay on it.`,
      ];
    case "voided":
      return [failed, "That invoice has since been cancelled, so nothing is left to pay on it."];
    default:
      if (attempts[0].status === "pending") return [failed, "A new attempt is still being processed by the bank."];
      return [
        failed,
        attempts[0].status === "succeeded"
          ? `It then went through on ${day(attempts[0].created)}.`
          : `You can ${remedy}.`,
      ];
  }
}

function paragraphOn(payment, words) {
  const { state, invoice } = payment;
  const text = sentencesOn(payment, words).filter(Boolean).join(" ");
  const link = invoice?.status === "open" && state !== "processing" && invoice.hosted_invoice_url;
  return link ? `${text}\nYou can open and pay the invoice here: ${link}` : text;
}

/** `opening` answers the question when no payment does. */
export function replyTo(who, opening, payments, words) {
  const paragraphs = payments.map((payment) => paragraphOn(payment, words));
  return [greeting(who), opening, ...paragraphs].filter(Boolean).join("\n\n");
}
