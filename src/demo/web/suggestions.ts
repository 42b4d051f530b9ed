// What a visitor is told of the workspace with the shipped methods.

export const CUSTOMERS: Record<string, string> = {
  "Acme Inc": "Added seats in October, and a coupon ran out.",
  Harbor: "Moved to a bigger plan, with some account credit.",
  "Juniper Labs": "Grew from 5 seats to 8.",
};

/** Each is answered with no model, and together they reach every shipped method. */
export const THINGS_TO_TRY = [
  "Why did Juniper Labs' invoice go up?",
  "Give me a brief on Harbor",
  "Why did Acme's payment fail?",
];
