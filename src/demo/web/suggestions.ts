// What a visitor is told of the workspace with the shipped methods.

export const CUSTOMERS: Record<string, string> = {
  "Acme Inc": "Added seats in October, and a coupon ran out.",
  Harbor: "Moved to a bigger plan, with some account credit.",
  "Juniper Labs": "Grew from 5 seats to 8.",
  "Maple Row": "Paid one invoice twice, and has a problem with calendar sync.",
  Orchard: "Is waiting for a refund.",
  Tidewater: "Pays by invoice, and is late.",
  Foxglove: "Is only in Stripe, and their card was declined.",
};

/** Each is answered with no model, and together they reach every shipped method. */
export const THINGS_TO_TRY = [
  "Why did Juniper Labs' invoice go up?",
  "Give me a brief on Harbor",
  "Why did Foxglove's payment fail?",
  "Was Maple Row charged twice?",
  "Where is Orchard's refund?",
  "What would 2 more seats cost Acme?",
  "Has Tidewater paid?",
  "Who is overdue?",
  "Is calendar sync a known issue?",
];
