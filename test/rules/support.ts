import { Rule } from "../../src/method/checks.ts";
import { folderWith, RIGHT } from "../gate/shop.ts";

export const script = (body) => `export default ({ answer, amounts, calls }) => ${body};\n`;
export const ORDER = "calls[0].result.matches[0].order";
export const SAID = '[answer.summary, ...answer.facts, ...answer.openQuestions].join(" ")';

/** It applies to Lucia's order alone. */
export const FREE_POSTAGE = {
  title: "Say so when postage is free.",
  applies: script(`${ORDER}.postage === 0`),
  holds: script(`/free/i.test(${SAID}) ? [] : ["it does not say that postage is free"]`),
  parts: ["facts"],
};
export const SAYS_FREE = 'facts: order.postage === 0 ? ["Postage was free."] : []';

export const ruleOf = (fields) => Rule.parse({ kind: "rule", name: "free", words: "tell me if its free", ...fields });

/** The shop's method, with these fields in its report. */
export const saying = (...fields) => folderWith(RIGHT.replace("unexplained };", `unexplained, ${fields.join(", ")} };`));
