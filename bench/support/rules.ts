// Rules of the kinds that lessons leave. Each applies to the story's answer and holds on it, so both of its scripts run.
import { entryFor } from "../../src/library/suite.ts";
import { Rule } from "../../src/method/checks.ts";
import { METHOD, openLibrary } from "./library.ts";

const INVOICES = "calls.flatMap(({ result }) => result?.invoices ?? [])";
const SAID = '[answer.summary, ...answer.facts, ...answer.openQuestions].join(" ")';

/** As models write them, most work their condition out from the records. */
const KINDS = [
  (count: number) => ({
    applies: `${INVOICES}.some(({ amount_due }) => amount_due > ${count})`,
    holds: `!/guarantee ${count}/i.test(${SAID})`,
  }),
  (count: number) => ({
    applies: `${INVOICES}.some(({ lines }) => lines.data.some(({ amount }) => amount > ${count}))`,
    holds: `${INVOICES}.every(({ total, currency }) => !${SAID}.includes("refund ${count} " + formatMoney(total, currency)))`,
  }),
  (count: number) => ({
    applies: `Math.abs(amounts?.total?.amount ?? 0) > ${count}`,
    holds: `answer.sources.length > 0 && answer.figures.every(({ detail }) => detail.length < ${1000 + count})`,
  }),
];

const script = (expression: string): string =>
  `${expression.includes("formatMoney") ? 'import { formatMoney } from "knack";\n' : ""}export default ({ answer, amounts, calls }) => ${expression};\n`;

export function rulesFor(count: number): Rule[] {
  return Array.from({ length: count }, (_, index) => {
    const { applies, holds } = KINDS[index % KINDS.length](index);
    const [name, title] = [`rule-${index}`, `Lesson ${index}.`];
    const scripts = { applies: script(applies), holds: script(holds) };
    return Rule.parse({ kind: "rule", name, title, words: title, parts: ["facts"], ...scripts });
  });
}

/** Puts them straight into the billing method's suite. */
export async function addRules(env: Record<string, string>, count: number): Promise<void> {
  await using app = await openLibrary(env);
  for (const rule of rulesFor(count)) {
    const { check } = entryFor(METHOD, rule, app.knack.clock().toISOString());
    await app.knack.store.checks.put(check.id, { ...check, origin: "correction" });
  }
}

/** The fewest rules that applied and held on any stored run. */
export async function rulesApplied(env: Record<string, string>): Promise<number> {
  await using app = await openLibrary(env);
  const runs = await app.knack.store.runs.list({ method_id: METHOD });
  return Math.min(...runs.map(({ rules = [] }) => rules.filter(({ outcome }) => outcome === "held").length));
}
