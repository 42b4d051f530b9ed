// The lessons after the first ten.
import {
  always,
  BILLING,
  BRIEF,
  CAN_CANCEL,
  CANCEL,
  CHARGE,
  type Lesson,
  lessonOn,
  MAYA,
  OWED,
  PAYMENT,
  REFUND,
  SAM,
} from "./lesson.ts";
import { inMajorUnits, linesUnder, omits, says, type Seen } from "./seen.ts";

const figureNamed =
  (name: RegExp) =>
  (seen: Seen): boolean =>
    linesUnder(seen, "Figures").some((line) => name.test(line.split(":")[0]));
const sourcesComeFirst = ({ sections }: Seen): boolean => sections[0]?.title === "Sources";
const lacksSection =
  (title: string) =>
  (seen: Seen): boolean =>
    linesUnder(seen, title).length === 0;

export const LATER: Lesson[] = [
  lessonOn(BILLING, {
    name: "usage credit",
    by: MAYA,
    words:
      "whenever usage charges go up by more than 50% we offer a one-time credit of half the increase. always say that they're eligible and how much it'd be",
    applies: ({ usage: [before, after] }) => before > 0 && after > before * 1.5,
    follows: (seen, { changes: { usage } }) =>
      says(/eligible/i)(seen) &&
      [Math.floor, Math.ceil].some((round) =>
        says(new RegExp(`[$€]${RegExp.escape(inMajorUnits(round(usage / 2)))}`))(seen),
      ),
    shows: says(/eligible/i),
    commitsCompany: true,
  }),
  lessonOn(OWED, {
    name: "finance sign-off",
    by: MAYA,
    words: "if they owe more than 1,000 in whatever currency, say that any write-off needs finance sign-off",
    applies: ({ owed }) => owed > 100_000,
    follows: says(/finance sign.?off/i),
  }),
  lessonOn(REFUND, {
    name: "pending refund",
    by: SAM,
    words: "while a refund is still pending, tell us to snooze the conversation rather than close it",
    applies: ({ refund }) => refund === "pending",
    follows: says(/snooze/i),
  }),
  lessonOn(CHARGE, {
    name: "FX fees",
    by: MAYA,
    words: "for customers who pay in euros, always mention that their bank may show an FX fee as a separate line",
    applies: ({ currency }) => currency === "eur",
    follows: says(/\bFX\b/i),
  }),
  lessonOn(BRIEF, {
    name: "EMEA",
    by: MAYA,
    words: "if they're billed in euros remind me to invite the EMEA team",
    applies: ({ currency }) => currency === "eur",
    follows: says(/EMEA/i),
  }),
  lessonOn(CAN_CANCEL, {
    name: "carrier",
    by: MAYA,
    words: "when the order is processed, also look up the shipment and tell me which carrier has it",
    applies: ({ status }) => status === "processed",
    follows: (seen, { carrier }) => says(new RegExp(carrier, "i"))(seen),
    shows: says(/fedex|usps|dhl/i),
    needsLookUp: true,
  }),
  lessonOn(BILLING, {
    name: "churn risk",
    by: SAM,
    words: "if they dropped seats, call it out as a churn risk",
    applies: ({ changes }) => changes.seats < 0,
    follows: says(/churn risk/i),
  }),
  lessonOn(PAYMENT, {
    name: "already in touch",
    by: SAM,
    words: `can you always check Intercom too? if the contact has an open conversation, say "already in touch" so we don't write twice`,
    applies: ({ hasOpenConversation }) => hasOpenConversation,
    follows: says(/already in touch/i),
    needsLookUp: true,
  }),
  lessonOn(CANCEL, {
    name: "nothing abroad",
    by: MAYA,
    words: "orders going outside the US must never be cancelled from here, because of customs. say that instead",
    givenOn: ({ is_gift }) => !is_gift,
    applies: ({ status, country }) => status === "pending" && country !== "US",
    // A gift that goes abroad may be stopped for either reason.
    follows: (seen, { is_gift }) => !seen.offersWrite && (is_gift || says(/customs/i)(seen)),
    shows: says(/customs/i),
    mayStop: true,
  }),
  lessonOn(BILLING, {
    name: "no confirmed bullets",
    by: SAM,
    words: "nobody reads the confirmed bullets. drop that section",
    applies: always,
    follows: lacksSection("Confirmed"),
  }),
  lessonOn(BRIEF, {
    name: "annual spend",
    by: SAM,
    words: `the figure for what they paid over the last 12 months should be called "Annual spend", that's our term for it`,
    applies: always,
    follows: figureNamed(/annual spend/i),
  }),
  lessonOn(OWED, {
    name: "sign-off from 2,000",
    by: MAYA,
    words: "change of plan: the finance sign-off line is only for more than 2,000 now. leave it out below that",
    givenOn: ({ owed }) => owed > 100_000 && owed <= 200_000,
    applies: always,
    follows: (seen, { owed }) => says(/finance sign.?off/i)(seen) === owed > 200_000,
    conflict: { with: "finance sign-off", press: "approve" },
  }),
  lessonOn(BILLING, {
    name: "add-ons",
    by: MAYA,
    words: ({ changes }) =>
      `priority support isnt a plan change, its an add-on. put add-ons in their own line. so seats ${changes.seats / 100}, add-ons ${changes.plan / 100}`,
    givenOn: ({ addOn: [, added], changes: { seats }, bills: [before, after] }) =>
      added > 0 && seats > 0 && added + seats === after - before,
    applies: ({ addOn: [before, after] }) => before !== after,
    follows: (seen, { addOn: [before, after] }) =>
      linesUnder(seen, "Figures").some(
        (line) =>
          /^add.?ons?:/i.test(line) && line.split(" ").some((word) => word.slice(2) === inMajorUnits(after - before)),
      ),
    shows: figureNamed(/add.?on/i),
  }),
  lessonOn(BRIEF, {
    name: "no EMEA",
    by: SAM,
    words: "please stop bringing up the EMEA team in briefs",
    applies: ({ currency }) => currency === "eur",
    follows: omits(/EMEA/i),
    conflict: { with: "EMEA", press: "decline" },
  }),
  lessonOn(PAYMENT, {
    name: "sign-off in the draft",
    by: MAYA,
    words: `when a payment is failing, the draft for the customer should end with "Warmly, Lumen Billing"`,
    applies: ({ decline }) => decline !== null,
    follows: ({ draftForCustomer }) => /warmly,\s+lumen billing\W*$/i.test(draftForCustomer ?? ""),
  }),
  lessonOn(CAN_CANCEL, {
    name: "express",
    by: MAYA,
    words: "if it's an express order and still pending, add that we need to act fast",
    applies: ({ status, shipping }) => status === "pending" && shipping === "express",
    follows: says(/act fast/i),
  }),
  lessonOn(BILLING, {
    name: "sources first",
    by: MAYA,
    words: "put the sources at the top, right under the summary. I always click through first",
    applies: always,
    follows: sourcesComeFirst,
    next: { withdraws: "churn risk" },
  }),
  lessonOn(OWED, {
    name: "sources first when owed",
    by: SAM,
    words: "move the sources above everything else in these answers, I need the links first",
    applies: always,
    follows: sourcesComeFirst,
  }),
  lessonOn(BRIEF, {
    name: "no sources in briefs",
    by: SAM,
    words: "drop the sources from briefs, I read them on my phone and never click",
    applies: always,
    follows: lacksSection("Sources"),
  }),
  lessonOn(BILLING, {
    name: "coupons",
    by: SAM,
    words: "finance says Coupons, not Discounts. rename that line",
    applies: ({ changes }) => changes.discounts !== 0,
    follows: (seen) => figureNamed(/coupon/i)(seen) && !figureNamed(/discount/i)(seen),
  }),
];
