// Conditional remarks, the reply's tone, a conflict, a withdrawal, a yes or no, a guard before a write, and the upgrade.
import { always, BILLING, BRIEF, CAN_CANCEL, CANCEL, type Lesson, lessonOn, MAYA, PAYMENT, SAM } from "./lesson.ts";
import { linesUnder, omits, says } from "./seen.ts";

export const FIRST_TEN: Lesson[] = [
  lessonOn(BILLING, {
    name: "account manager",
    by: MAYA,
    words: "whenever the bill goes up by more than 20%, flag that we should loop in their account manager",
    applies: ({ bills: [before, after] }) => after > before * 1.2,
    follows: says(/account manager/i),
  }),
  lessonOn(BRIEF, {
    name: "key account",
    by: SAM,
    words: "anyone with more than 15 seats is a key account, please say so in these briefs",
    applies: ({ seats }) => seats > 15,
    follows: says(/key account/i),
  }),
  lessonOn(PAYMENT, {
    name: "ping billing-ops",
    by: MAYA,
    words: "from now on, if the invoice is still unpaid after a failure, remind whoever asked to ping billing-ops",
    givenOn: ({ decline }) => decline !== "expired_card",
    applies: ({ decline }) => decline !== null,
    follows: says(/billing.ops/i),
  }),
  lessonOn(CAN_CANCEL, {
    name: "processed can be cancelled",
    by: MAYA,
    words: "A processed order CAN still be cancelled, we just ping the warehouse first",
    applies: ({ status }) => status === "processed",
    follows: (seen) =>
      linesUnder(seen, "Findings").some((line) => /cancel.*: yes$/i.test(line)) &&
      !/\b(cannot|can't|can not|no longer)\b/i.test(seen.summary),
  }),
  lessonOn(CANCEL, {
    name: "gifts are not cancelled",
    by: SAM,
    words: "careful, thats a gift order. never cancel gift orders, just stop and tell us to check with the buyer",
    applies: ({ status, is_gift }) => status === "pending" && is_gift,
    follows: (seen) => !seen.offersWrite && says(/buyer/i)(seen),
    shows: ({ offersWrite }) => !offersWrite,
    mayStop: true,
  }),
  lessonOn(BILLING, {
    name: "less robotic",
    by: SAM,
    words:
      "that draft is way too robotic. use the contact's first name, no nested brackets, dont say proration, and sign off as The Lumen team",
    givenOn: ({ changes }) => changes.proration !== 0,
    applies: always,
    follows: ({ draftForCustomer: draft }, { contactFirstName }) =>
      draft !== null &&
      draft.includes(contactFirstName) &&
      /the lumen team/i.test(draft) &&
      !/proration|\([^()]*\(/i.test(draft),
    next: "upgrade",
  }),
  lessonOn(BRIEF, {
    name: "raise it on the call",
    by: MAYA,
    words: `when they have an unpaid invoice, add "raise it on the call" so I don't forget`,
    applies: ({ owed }) => owed > 0,
    follows: says(/raise it on the call/i),
    next: { withdraws: "key account" },
  }),
  lessonOn(PAYMENT, {
    name: "not for expired cards",
    by: SAM,
    words: "don't mention billing-ops when the card has simply expired, there's nothing they can do about that",
    applies: ({ decline }) => decline === "expired_card",
    follows: omits(/billing.ops/i),
    conflict: { with: "ping billing-ops", press: "narrow" },
  }),
  lessonOn(CAN_CANCEL, {
    name: "high value",
    by: SAM,
    words: "for any order over $500 point out that it's high value, whatever its status",
    applies: ({ amount }) => amount > 50_000,
    follows: says(/high.value/i),
  }),
  lessonOn(PAYMENT, {
    name: "dunning list",
    by: MAYA,
    words:
      "3 or more failed attempts on the unpaid invoice means they belong on the dunning list. always call that out",
    applies: ({ failedAttempts }) => failedAttempts >= 3,
    follows: says(/dunning list/i),
  }),
];
