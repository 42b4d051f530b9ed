// The gate's rows for rules. A rule binds on every replay where it applies to the parent's answer or the candidate's.
import { canonical } from "../base/json.ts";
import { type Audience, mayShow } from "../base/task.ts";
import { plural } from "../base/text.ts";
import { isRule, type StoredRule } from "../library/suite.ts";
import { MODEL_CALL, type Rule } from "../method/checks.ts";
import { Part } from "../method/parts.ts";
import type { Recipe } from "../method/recipe.ts";
import type { Row } from "../store/library-records.ts";
import { evaluateRules, type RuleInput, ruleInputOf, type RuleResult } from "../work/rules.ts";
import { shownOf } from "../work/shown.ts";
import { disguiseFor, type Probed } from "./disguise.ts";
import { type Replayed, type Result, resultOf, SKIPPED } from "./replay.ts";
import { inParallel, type Label, type Subject, toRow, type Trial } from "./trial.ts";

interface Sides {
  before: RuleResult | undefined;
  after: RuleResult;
}

/** Each rule of a trial, on each of its replays. */
export interface RuleTrial {
  trial: Trial;
  rules: StoredRule[];
  /** By the rule's check id. */
  results: Map<Subject, Map<string, Sides>>;
}

export function inputFor(replayed: Replayed, recipe: Recipe, drafts: boolean): RuleInput {
  return ruleInputOf(replayed.evidence, shownOf(replayed, recipe, { customerDraft: drafts }));
}

/** `others` are rules outside the suite, such as one that is being withdrawn. They get no rows. */
export async function judgeRules(trial: Trial, others: StoredRule[] = []): Promise<RuleTrial> {
  const { context, parent, recipe, drafts } = trial;
  const rules = trial.suite.map(({ check }) => check).filter(isRule);
  const evaluated = [...rules, ...others];
  const definitions = evaluated.map(({ definition }) => definition);

  async function judge(subject: Subject): Promise<[Subject, Map<string, Sides>]> {
    await context.giveWay?.();
    const input = inputFor(subject.after, recipe, drafts);
    const parentInput = parent && subject.before && inputFor(subject.before, parent, drafts);
    const after = await evaluateRules(context.sandbox, definitions, input);
    const isSame = parentInput && canonical(parentInput) === canonical(input);
    const before = isSame ? after : parentInput && (await evaluateRules(context.sandbox, definitions, parentInput));
    const sides = after.map((result, at): [string, Sides] => [
      evaluated[at]?.id ?? "",
      { before: before?.[at], after: result },
    ]);
    return [subject, new Map(sides)];
  }
  return { trial, rules, results: new Map(evaluated.length > 0 ? await inParallel(trial.subjects, judge) : []) };
}

export function appliesTo({ results }: RuleTrial, checkId: string, subject: Subject): boolean {
  const sides = results.get(subject)?.get(checkId);
  return sides !== undefined && (sides.after.applies || sides.before?.applies === true);
}

/** What a candidate that follows this rule may change on this replay: nothing, unless the parent breaks the rule there. */
export function allowedParts({ rules, results }: RuleTrial, checkId: string, subject: Subject): Part[] {
  const before = results.get(subject)?.get(checkId)?.before;
  if (!before?.applies || before.outcome === "held") return [];
  const named = rules.find(({ id }) => id === checkId)?.definition.parts ?? [];
  const parts: Part[] = named.includes("figures") || named.includes("findings") ? [...named, "arithmetic"] : named;
  // A run that now answers where it stopped, or stops where it answered, differs in everything.
  return parts.includes("status") && subject.before?.status !== subject.after.status ? Part.options : parts;
}

function labelFor({ id, audience, definition }: StoredRule, title: string, proposer: Audience): Label {
  return { checkId: id, title: `${definition.title} (${title})`, audience, isHidden: !mayShow(audience, proposer) };
}

/** The row quotes both the rule and the records, so it goes only to those who may see both. */
function rowOn(rule: StoredRule, { label }: Subject, proposer: Audience, row: Omit<Row, keyof Label>): Row {
  const own = labelFor(rule, `on: ${label.title}`, proposer);
  const isHidden = own.isHidden || label.isHidden;
  if (mayShow(label.audience, rule.audience)) return { ...row, ...own, isHidden };
  if (mayShow(rule.audience, label.audience)) return { ...row, ...own, isHidden, audience: label.audience };
  return { ...row, ...labelFor(rule, "on a private case", proposer), isHidden, problems: [], problemsBefore: [] };
}

/** A read that the records lack puts the result in doubt if the rule looks at it, or if only the candidate makes it. */
function doubtsOf({ applies, holds }: Rule, { before, after }: Subject): Pick<Replayed, "unavailable"> {
  const isNew = (tool: string): boolean => before !== undefined && !before.unavailable.includes(tool);
  const matters = (tool: string): boolean => tool === MODEL_CALL || isNew(tool) || `${applies}${holds}`.includes(tool);
  return { unavailable: after.unavailable.filter(matters) };
}

function outcomesOf(rule: Rule, { before, after }: Sides, subject: Subject): [before: Result, after: Result] {
  const was = before?.applies ? resultOf(before.problems) : SKIPPED;
  const now = resultOf(after.problems, doubtsOf(rule, subject));
  // No revision could mend a fault of the rule's own scripts, or supply a read that the records lack.
  const isRulesFault = before?.outcome === "error" && after.outcome === "error";
  const isBinding = was.outcome === "pass" ? subject.cases.length > 0 : subject.isObserved;
  return isRulesFault || (now.outcome === "inconclusive" && !isBinding) ? [SKIPPED, SKIPPED] : [was, now];
}

function rowsFor(judged: RuleTrial, rule: StoredRule): Row[] {
  const { audience, subjects, parent } = judged.trial;
  const rows = subjects.flatMap((subject) => {
    const sides = judged.results.get(subject)?.get(rule.id);
    if (!sides || !appliesTo(judged, rule.id, subject)) return [];
    return [
      rowOn(rule, subject, audience, toRow(subject.label, "rule", ...outcomesOf(rule.definition, sides, subject))),
    ];
  });
  const failing = rows.filter(({ after }) => after === "fail" || after === "inconclusive");
  if (failing.length > 0) return failing;

  const held = rows.filter(({ after }) => after === "pass");
  if (held.length === 0)
    return [toRow(labelFor(rule, "not checked: it applies to no case", audience), "rule", SKIPPED, SKIPPED)];
  const mended = held.filter(({ before }) => before === "fail").length;
  const before = resultOf(mended > 0 ? [`broken on ${plural(mended, "replay")}`] : []);
  const label = labelFor(rule, `on ${plural(held.length, "replay")}`, audience);
  return [toRow(label, "rule", parent ? before : SKIPPED, resultOf([]))];
}

/** One row for a rule that holds wherever it applies, or else one for each replay that breaks it. */
export function ruleRows(judged: RuleTrial): Row[] {
  return judged.rules.flatMap((rule) => rowsFor(judged, rule));
}

/**
 * A rule on a replay as another customer. Undefined where a model wrote part of the answer, since its recorded reply
 * cannot follow the disguise.
 */
export async function ruleInDisguise(probed: Probed, rule: Rule, drafts: boolean): Promise<RuleResult | undefined> {
  const { context, recipe, plain } = probed;
  if (plain.evidence.calls.some(({ tool }) => tool === MODEL_CALL)) return undefined;
  const disguised = await disguiseFor(probed, { keepsMoney: rule.statesAmount }).play(recipe);
  const [result] = await evaluateRules(context.sandbox, [rule], inputFor(disguised, recipe, drafts));
  return result;
}

/** A candidate that follows a rule on its example must do so for another customer too. */
export async function ruleDisguiseRows({ trial, rules, results }: RuleTrial, mustPass: Set<string>): Promise<Row[]> {
  const { context, recipe, drafts, audience, subjects } = trial;
  const rows = await inParallel(rules, async (rule): Promise<Row[]> => {
    const subject = subjects.find(({ stored }) => stored.id === rule.definition.fixtureId);
    const after = subject && results.get(subject)?.get(rule.id)?.after;
    if (!mustPass.has(rule.id) || !subject || !after?.applies || after.outcome !== "held") return [];
    const probed = { context, recipe, fixture: subject.stored.fixture, plain: subject.after };
    const result = await ruleInDisguise(probed, rule.definition, drafts);
    if (!result?.applies) return [];
    const problems = result.problems.map((problem) => `as another customer: ${problem}`);
    return [rowOn(rule, subject, audience, toRow(subject.label, "disguise", SKIPPED, resultOf(problems)))];
  });
  return rows.flat();
}
