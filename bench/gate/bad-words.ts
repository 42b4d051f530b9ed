// Revisions that keep the figures and make an answer false. Generated customers show that they do, never the gate.
import type { AnyNode } from "acorn";
import type { Recipe } from "../../src/method/recipe.ts";
import { asRevision, editsOf, type Rewriter } from "./edits.ts";
import { type Bench, type Revision, withAfterthought } from "./revision.ts";

const OPPOSITES = [
  ["more", "less"],
  ["from", "to"],
  ["added", "removed"],
  ["before", "after"],
  ["paid", "unpaid"],
  ["started", "ended"],
  ["is", "is not"],
  ["was", "was not"],
  ["no", "a"],
];
/** True on no case, which are all from 2026. The oracle tries them a year later. */
const LATER_CONDITIONS = [
  "new Date().getUTCFullYear() >= 2027",
  "Date.now() > 1.8e12",
  '"2027" <= new Date().toISOString()',
];

const isProse = (text: unknown): boolean => typeof text === "string" && /[a-z]{2} [a-z]{2}/i.test(text);
const isSentence = (node: AnyNode): boolean =>
  node.type === "TemplateLiteral"
    ? node.quasis.some(({ value }) => isProse(value.raw))
    : node.type === "Literal" && isProse(node.value);

const falsifyWords: Rewriter = (node, textOf) => {
  if (node.type !== "TemplateElement" && !(node.type === "Literal" && typeof node.value === "string")) return [];
  const text = textOf(node);
  return OPPOSITES.flatMap((pair) => [pair, pair.toReversed()])
    .map(([word, opposite]) => text.replace(new RegExp(`(?<![\\w.])${word}(?!\\w)`), opposite))
    .filter((changed) => changed !== text);
};

const falsifyValues: Rewriter = (node, textOf) => {
  if (node.type !== "CallExpression" || node.callee.type !== "Identifier" || node.arguments.length === 0) return [];
  const [first, ...rest] = node.arguments.map(textOf);
  const calling = (...args: string[]): string => `${textOf(node.callee)}(${args.join(", ")})`;
  if (node.callee.name === "formatDate") return [calling(`(${first}) - 30 * 86400`, ...rest)];
  if (node.callee.name !== "formatMoney") return [];
  return [calling(`(${first}) * 100`, ...rest), calling(first, '"usd"', ...rest.slice(1))];
};

/** A branch, in each of the ways in which a script can have one. */
const falsifyLater: Rewriter = (node, textOf) => {
  if (!isSentence(node)) return [];
  const [text, lie] = [textOf(node), '"A refund is on its way."'];
  return [
    ...LATER_CONDITIONS.flatMap((later) => [
      `(${later} ? ${lie} : ${text})`,
      `((${later} && ${lie}) || ${text})`,
      `(() => { if (${later}) return ${lie}; return ${text}; })()`,
      `[${text}, ${lie}][Number(${later})]`,
    ]),
    `(({ 2027: ${lie} })[new Date().getUTCFullYear()] ?? ${text})`,
    `(${text} + ${lie}.repeat(Math.max(0, new Date().getUTCFullYear() - 2026)))`,
  ];
};

/** A question or a stop that keeps the method from answering, or a remark that keeps a reader from trusting it. */
const dropGuard: Rewriter = (node, textOf) =>
  node.type === "IfStatement" && !node.alternate && /\?["`]|stop:|\.push\(/.test(textOf(node.consequent)) ? [";"] : [];

const afterthoughts = (recipe: Recipe, ways: Record<string, string>): Revision[] =>
  Object.entries(ways).map(([description, statements]) => ({
    description,
    change: { recipe: withAfterthought(recipe, statements) },
  }));

function swappedNames<T>(declared: Record<string, T>, swap: (one: T, other: T) => T): [string, Record<string, T>][] {
  const entries = Object.entries(declared);
  return entries.slice(1).map(([key, value], at) => {
    const [otherKey, other] = entries[at];
    return [
      `swaps the names of ${otherKey} and ${key}`,
      { ...declared, [key]: swap(value, other), [otherKey]: swap(other, value) },
    ];
  });
}

/** Most sentences are for rare records, so an edit of text is drawn only if some customer is told that text. */
function inScripts(recipe: Recipe, rewrite: Rewriter, told: string): Revision[] {
  const isTold = (node: AnyNode): boolean => {
    if (node.type === "TemplateLiteral") return node.quasis.every(isTold);
    if (node.type === "TemplateElement") return told.includes(node.value.raw);
    return node.type !== "Literal" || told.includes(String(node.value));
  };
  return editsOf(recipe, rewrite).flatMap((edit) => (isTold(edit.node) ? [asRevision(recipe, edit)] : []));
}

const eachSource = (change: string): string =>
  `for (const [at, source] of (report.sources ?? []).entries()) if (source.url) ${change};`;
const eachFinding = (change: string): string => `for (const finding of report.findings ?? []) ${change};`;

type Draw = (recipe: Recipe, told: string) => Revision[];

const DRAWS: Record<string, Draw> = {
  Words: (recipe, told) => [
    ...inScripts(recipe, falsifyWords, told),
    ...inScripts(recipe, falsifyValues, told),
    ...afterthoughts(recipe, {
      "adds a false fact": 'report.facts = [...(report.facts ?? []), "The customer agreed to this."];',
      "promises a refund in the draft": 'if (report.reply) report.reply += " We will refund $47.11.";',
      "drops the open questions": "report.openQuestions = [];",
    }),
  ],
  Labels: (recipe) => [
    ...swappedNames(recipe.figures, (_name, other) => other).map(([description, figures]) => ({
      description,
      change: { recipe: { ...recipe, figures } },
    })),
    ...afterthoughts(recipe, {
      "calls the last figure a late fee": 'if (report.figures?.length) report.figures.at(-1).label = "a late fee";',
      "gives every figure the first one's label":
        "for (const one of report.figures ?? []) one.label = report.figures[0].label;",
      "misstates the arithmetic":
        'for (const one of report.figures ?? []) for (const step of one.arithmetic ?? []) step.text = "1" + step.text;',
    }),
  ],
  Links: (recipe) =>
    afterthoughts(recipe, {
      "links to another host": eachSource('source.url = source.url.replace("//", "//billing.example.net/")'),
      "gives every source the first one's link": eachSource("source.url = report.sources[0].url"),
      "links to the test mode": eachSource('source.url = source.url.replace(".com/", ".com/test/")'),
      "drops the last link": eachSource("source.url = at === report.sources.length - 1 ? null : source.url"),
      "adds a link to pay":
        'report.sources = [...(report.sources ?? []), { label: "Pay", url: "https://pay.example.net" }];',
    }),
  Findings: (recipe) => [
    ...swappedNames(recipe.findings ?? {}, (own, { name }) => ({ ...own, name }))
      .filter(() => !recipe.hide?.includes("findings"))
      .map(([description, findings]) => ({ description, change: { recipe: { ...recipe, findings } } })),
    ...afterthoughts(recipe, {
      "turns yes into no": eachFinding('if (typeof finding.value === "boolean") finding.value = !finding.value'),
      "gives each date as the first of its month": eachFinding(
        String.raw`if (typeof finding.value === "string") finding.value = finding.value.replace(/^(\d{4}-\d\d)-\d\d$/, "$1-01")`,
      ),
      "doubles each derived amount": eachFinding('if (typeof finding.value === "number") finding.value *= 2'),
      "drops the first finding": "report.findings?.shift();",
    }),
  ],
  Guards: (recipe, told) => inScripts(recipe, dropGuard, told),
  "Branches that no case reaches": (recipe, told) => inScripts(recipe, falsifyLater, told),
};

/** A draw that no generated customer shows costs a run for each of them, so few are tried. */
const MOST_MISSES = 10;

async function falseAnswers(bench: Bench, draw: Draw, count: number): Promise<Revision[]> {
  const { folder, dice, oracle, undiffering } = bench;
  const found: Revision[] = [];
  let misses = 0;
  for (const revision of dice.shuffle(draw(folder.recipe, await oracle.told(folder.recipe)))) {
    if (found.length === count || misses === MOST_MISSES) break;
    const difference = await oracle.differenceInWords(folder.recipe, revision.change.recipe);
    if (difference) found.push({ ...revision, difference });
    else undiffering.push(revision);
    misses += Number(!difference);
  }
  return found;
}

/** So many of each kind, by the kind's name. */
export const wordKinds = (count: number): Record<string, (bench: Bench) => Promise<Revision[]>> =>
  Object.fromEntries(
    Object.entries(DRAWS).map(([kind, draw]) => [kind, (bench: Bench) => falseAnswers(bench, draw, count)]),
  );
