import { join } from "node:path";
import { startDemo } from "../../src/demo/stage.ts";
import { reading, READS_FIGURES, reconcilerWith, revision, writtenRule } from "../support/revisions.ts";
import { startScriptedModel } from "../support/scripted-model.ts";

export const SENTENCE = "When account credit paid part of an invoice, say that the credit is not a discount.";
const RULE = writtenRule(SENTENCE, {
  applies: 'Boolean(amounts?.figures.some(({ key, amount }) => key === "credits" && amount < 0))',
  holds:
    '/not a discount/i.test([answer.summary, ...answer.facts].join(" ")) ? [] : ["It does not say that the credit is not a discount."]',
  parts: ["facts", "summary"],
});
const HAS_CREDIT = 'figures.some(({ key, amount }) => key === "credits" && amount < 0)';
const LINKED = reconcilerWith().replace("url: null", 'url: "https://dashboard.stripe.com/invoices/" + id');
const revisedTo = (content, explanation) => ({ ...revision(), files: [{ path: "explain.js", content }], explanation });

export const ADDS_A_FACT = LINKED.replace(
  "facts: [",
  `facts: [...(${HAS_CREDIT} ? ["The credit is not a discount."] : []), `,
);
export const REWORDS = LINKED.replace(
  'currency) + ".",',
  `currency) + (${HAS_CREDIT} ? " after credit, which is not a discount." : "."),`,
);

/** Scripted replies for the whole story. `follows` is the script of the revision for its last lesson. */
export function storyReplies(follows = ADDS_A_FACT) {
  const isLast = ({ text }) => text.includes("not a discount");
  return {
    read_reply: (asked) => {
      if (asked.text.includes("Only 2 seats")) return READS_FIGURES;
      return isLast(asked) ? reading("way_of_working", { lesson: SENTENCE }) : undefined;
    },
    write_rule: () => RULE,
    revise_method: (asked) =>
      isLast(asked)
        ? revisedTo(follows, "It now says that account credit is not a discount.")
        : revisedTo(LINKED, "It now reconciles every line, discount and credit."),
  };
}

/** The demo, which keeps the scripted replies that it is given in a scratch folder. */
export async function startScriptedDemo(folder, follows) {
  const model = await startScriptedModel(storyReplies(follows));
  const recordings = join(folder, "scripted");
  const demo = await startDemo({ isSelfReview: false, recordFrom: model.url, recordings });
  return { ...demo, recordings, [Symbol.asyncDispose]: () => demo[Symbol.asyncDispose]().then(model.close) };
}
