import { CITING } from "../observe/exhibits.ts";

/** All that a model needs to know to write a method. */
export const FORMAT_GUIDE = `# The format
method.yaml has inputs, figures (each key with its display name), guidance (text for the method's model steps), steps, \
report, and optionally layout (the sections to show first, out of figures, facts, openQuestions, sources).
A step has an id and one of: "tool" (a tool's name), "script" (a .js file), or "prompt" with "result" (fields of type \
text, texts or boolean). Its "args" values, "when" and "each" are JMESPath over inputs, task, steps and, under each, \
item. "report" is JMESPath too. Write text in JMESPath 'like this', and other constants between backticks. Negate as !(a.b). A skipped \
step's result is null. Under each, a step's result is the list of its results. A step with "confirms" gives its one match.

A script is an ES module whose default export is a pure function from its args, as one object, to JSON. It has no I/O, \
and no Node or browser globals. It may import the method's other scripts as "./name.js", and from "knack": \
formatMoney(minorUnits, currency, { signed }), formatDate(unixSeconds, timeZone), isoDate(unixSeconds, timeZone), \
toMinorUnits(major, currency). It may end the run with { stop: "the reason" }.

A Report has exactly these fields, all plain text with no markup:
{ summary, total: { label, amount, currency, cites } or null, figures: [{ key, label, amount, currency, cites }], \
unexplained, facts: [text], openQuestions: [text], sources: [{ label, id, url }] }
Amounts are integers in minor units. A figure's key is one that method.yaml declares, and may repeat. Give one figure for each \
cause, netted as a customer would put it: one thing that replaces another is one figure with the difference, not two. \
The host shows the figures with their names and amounts, so the summary is one short sentence and a label repeats neither. \
total.amount = the sum of the figures + unexplained. facts holds only what the records show; whatever they do not \
settle goes under openQuestions. cites lists the numeric fields that an amount was worked out from. ${CITING}`;

export const GATE_GUIDE = `# How your work is checked
It is replayed on the run's records and on other cases, some of which you cannot see. It is rejected if:
- a check that passes now fails, on its figures, its calls or its writes. Keep the steps and their conditions unless the fault is in them.
- it only works for this customer. It is replayed with other ids, names and amounts. Never write down a customer's id, name or amounts, even in a comment.
- an amount of money cites no field, cites one that is not a number in the records, or cites one whose alteration changes no amount. Cite only what you compute with.
- a figure is worked out as what is left of the total. The total's first cited field is altered alone, and then the figures must stay, with the difference in unexplained.`;
