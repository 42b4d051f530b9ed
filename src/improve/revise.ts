import { z } from "zod";
import { KnackError } from "../base/errors.ts";
import { type Json, toJson } from "../base/json.ts";
import { shorten } from "../base/text.ts";
import { ASPECT_NAMES, isFailing } from "../check/table.ts";
import type { Edition } from "../library/methods.ts";
import type { Fixture, Invariant } from "../method/checks.ts";
import { recipeFiles } from "../method/files.ts";
import { exampleReport, REPORT_GUIDE, SCRIPT_GUIDE } from "../method/guide.ts";
import { recipeHash, Recipe } from "../method/recipe.ts";
import type { Report } from "../method/report.ts";
import type { Toolbox } from "../method/tool.ts";
import { type Model, ReplyTooLong, type Turn } from "../model/types.ts";
import { section, showFieldNotes, showRecords } from "../observe/exhibits.ts";
import { newKeysIn } from "../observe/figures.ts";
import { type Mask, maskFor } from "../observe/mask.ts";
import type { Observation, Verdict } from "../store/library-records.ts";
import { exampleCitation } from "../work/citations.ts";
import { compact } from "../work/compact.ts";
import { SOUND_REPORT } from "../work/invariants.ts";
import { applyChanges, changeFields, refuseIfTooLarge } from "./edits.ts";

const MOST_ROWS_TOLD = 12;
const MOST_LOOK_UPS_OFFERED = 60;
const LONGEST_EXPLANATION = 600;
const LONGEST_PROBLEM = 2000;

const INSTRUCTIONS = `You maintain a method: a small program that does one kind of task for a support team, who pass its \
answers on to customers. One run has shown a fault. Mend the whole kind of fault, for any customer, in short and readable \
code, and change nothing else that people see. Choose an outcome:
- revised: give edits, each with a path, a text to find that occurs exactly once there, and what to replace it with. Give \
a new file whole, under files.
- contradicted: the records show that the observation is wrong. Give the fields that show it in cites.
- gave_up: no honest revision can meet it with these tools.
explanation is one or two plain sentences for the team, naming no customer.

method.yaml declares figures ({ key: name }) and findings ({ key: { name, type, choices } }). layout lists the sections to \
show first and hide those not to show: figures, findings, facts, openQuestions, sources. A step has a tool, a script, or a \
prompt with a result (fields of type text, texts or boolean). args, when, each and report are JMESPath over inputs, task, \
steps and item: 'text', \`5\`, !(a.b). A skipped step gives null, one with each a list, and one with confirms its one match.
${SCRIPT_GUIDE} It gets its args, and may import "./other.js".
${REPORT_GUIDE}
Give one figure for each cause, netted as a customer would put it. Its label repeats neither its name nor its amount.

Your revision is replayed on other cases, some hidden, and with other ids, names and amounts. It is rejected if a check \
that passes now fails, if it writes down a customer's id, name or amounts, if altering a cited field changes nothing, or if \
a figure is worked out as what is left of the total. Older cases lack any look-up that you add: it gives null there, \
and the answer must then stay as it is.`;

const OTHER_LOOK_UPS = `You gave up. These other look-ups exist, and an owner will be asked to allow any that you add \
as a step. If none of them helps, give up again.`;

const Revision = z.object({
  outcome: z.enum(["revised", "contradicted", "gave_up"]),
  ...changeFields,
  cites: z.array(z.string()),
  explanation: z.string(),
});

export interface Brief {
  edition: { method: Pick<Edition["method"], "profile">; version: Pick<Edition["version"], "recipe"> };
  observation: Observation;
  fixture: Fixture;
  /** What the current version makes of the fixture. */
  report: Report | null;
  problems: string[];
  invariants: Invariant[];
  /** A section on the rules that stand, and the one to meet. */
  lessons?: string;
  /** `lessons` holds a rule's scripts. They name the fields that matter, so the notes on other fields can go. */
  hasRule?: boolean;
  /** The other records that the gate replays, which a rejection may quote. */
  otherFixtures?: Fixture[];
}

export type Proposal =
  | { kind: "revised"; recipe: Recipe; explanation: string }
  | { kind: "contradicted"; explanation: string; cites: string[] }
  | { kind: "gave_up"; explanation: string }
  | { kind: "invalid"; problem: string };

export type Rejection = Pick<Verdict, "reasons" | "rows">;

/** One conversation about one observation. */
interface Proposer {
  propose(): Promise<Proposal>;
  /** Tells it why its last revision was turned down. */
  reject(verdict: Rejection): void;
  /** Shows it the look-ups beyond the method's scope, once. False if there is nothing new to show. */
  offerLookUps(): boolean;
}

const KINDS: Partial<Record<Observation["kind"], string>> = {
  correction: "A teammate corrected the answer",
  working: "A teammate said how this work should be done. Leave the amounts as they are",
  confirmation: "A teammate confirmed this answer. Make the method give it, and work for any customer",
  review: "A review held the answer against the records",
  rule: "The answer broke a lesson that the team has given",
  invariant: "The run broke an invariant",
  remainder: "The run left a remainder unexplained. Give up if the records do not explain it",
};

function showGoal({ edition, observation: { expect } }: Brief, mask: Mask): string {
  const fresh = newKeysIn(expect, edition.version.recipe);
  const hints = fresh.map((key) => `${key} is a new figure key: declare it.`);
  return [JSON.stringify(mask.hide(toJson(expect))), ...hints].join("\n");
}

/** The method's files show how arithmetic is put, and a lesson on wording has no use for citations and links either. */
function reportFor(report: Report | null, isOnWording: boolean): Json {
  const omitted = isOnWording ? ["arithmetic", "cites", "id", "url"] : ["arithmetic"];
  return toJson(
    JSON.parse(JSON.stringify(report, (key, value: unknown) => (omitted.includes(key) ? undefined : value))),
  );
}

function showBrief(brief: Brief, mask: Mask, tools: Toolbox): string {
  const { edition, observation, fixture, report, problems, invariants, lessons, hasRule } = brief;
  const { title, description, scope } = edition.method.profile;
  const files = Object.entries(recipeFiles(edition.version.recipe)).map(([path, text]) => `=== ${path}\n${text}`);
  const kept = invariants.flatMap(({ title, expect }) => [
    `- ${title}`,
    ...(expect.assert ?? []).map(({ that }) => `  ${that}`),
  ]);
  const isOnWording = observation.kind === "working" || observation.kind === "rule";
  const used = fixture.reads.map(({ tool }) => tool);
  return [
    section(`The method: ${title}`, mask.hide([description.trim(), ...files].join("\n"))),
    section(KINDS[observation.kind] ?? observation.kind, mask.hide(observation.text)),
    ...(Object.keys(observation.expect).length > 0
      ? [section("What the run must give (minor units)", showGoal(brief, mask))]
      : []),
    section(
      "What it gives now",
      [compact(mask.hide(reportFor(report, isOnWording))), ...mask.hide(problems)].join("\n"),
    ),
    ...(lessons ? [mask.hide(lessons)] : []),
    ...(kept.length > 0 ? [section("Invariants that every run must keep", kept.join("\n"))] : []),
    showFieldNotes(
      used,
      tools,
      scope.tools,
      isOnWording && hasRule ? [observation.text, lessons].join("\n") : undefined,
    ),
    showRecords(mask.fixture, isOnWording ? "shape" : "compact"),
  ].join("\n\n");
}

export function describeRejection({ reasons, rows }: Rejection): string {
  const failed = rows
    .filter((row) => isFailing(row) && (row.before !== row.after || !row.isHidden))
    .slice(0, MOST_ROWS_TOLD);
  const lines = failed.map(({ isHidden, aspect, title, after, problems }) =>
    isHidden
      ? `- A hidden check (${ASPECT_NAMES[aspect]}): ${after}`
      : `- ${title} (${ASPECT_NAMES[aspect]}): ${problems.slice(0, 6).join("; ")}`,
  );
  return ["The revision was rejected.", ...reasons, ...lines].join("\n");
}

/** Whether a report was malformed or badly cited, which an example helps with. */
function needsExample({ rows }: Rejection): boolean {
  return rows.some((row) => isFailing(row) && (row.checkId === SOUND_REPORT.name || row.aspect === "cited"));
}

export function startProposer(model: Model, brief: Brief, tools: Toolbox): Proposer {
  const { edition, observation, fixture, otherFixtures: others = [] } = brief;
  const parent = edition.version.recipe;
  // Knack's own observations quote the records, so only a teammate's words vouch for anything.
  const said = [observation.by ? observation.text : "", brief.lessons].join("\n");
  const mask = maskFor(fixture, { tools, recipe: parent, said, others });
  const turns: Turn[] = [{ role: "user", content: showBrief(brief, mask, tools) }];
  const tell = (...lines: string[]): void => {
    const again = "Try again. Your edits apply to the original method, not to your last try.";
    turns.push({ role: "user", content: [...lines, again].join("\n") });
  };

  async function propose(): Promise<Proposal> {
    const { value } = await model.ask({
      purpose: "revise_method",
      instructions: INSTRUCTIONS,
      turns,
      reply: Revision,
      isLong: true,
    });
    const { outcome, edits, files, cites } = value;
    const explanation = shorten(value.explanation, LONGEST_EXPLANATION);
    if (outcome !== "revised") return { kind: outcome, ...mask.restore({ explanation, cites }) };
    refuseIfTooLarge(value);
    turns.push({ role: "assistant", content: JSON.stringify({ outcome, edits, files, cites: [], explanation }) });
    const recipe = applyChanges(parent, mask.restore({ edits, files }), tools);
    if (recipeHash(recipe) === recipeHash(parent)) throw new KnackError("method", "The revision changes nothing.");
    return { kind: outcome, recipe, explanation: mask.restore(explanation) };
  }

  const inScope = edition.method.profile.scope.tools;
  let unoffered = [...tools.values()].filter(({ name, effect }) => effect === "read" && !inScope.includes(name));

  return {
    offerLookUps(): boolean {
      const names = unoffered.slice(0, MOST_LOOK_UPS_OFFERED).map(({ name }) => name);
      unoffered = [];
      if (names.length > 0) tell(OTHER_LOOK_UPS, showFieldNotes(names, tools));
      return names.length > 0;
    },
    propose: () =>
      propose().catch((error: unknown) => {
        if (!(error instanceof KnackError) || (error.fault !== "method" && error.fault !== "model")) throw error;
        const problem = shorten(error.message, LONGEST_PROBLEM);
        if (error.fault === "method" || error instanceof ReplyTooLong) tell(mask.hide(problem));
        return { kind: "invalid", problem };
      }),
    reject(verdict: Rejection): void {
      const example = needsExample(verdict) ? [exampleReport(exampleCitation(mask.fixture.reads, tools))] : [];
      tell(mask.hide(describeRejection(verdict)), ...example);
    },
  };
}
