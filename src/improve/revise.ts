import { z } from "zod";
import { KnackError } from "../base/errors.ts";
import { ASPECT_NAMES, isFailing } from "../check/table.ts";
import type { Edition } from "../library/methods.ts";
import type { Fixture, Invariant } from "../method/checks.ts";
import { parseDocumentAs } from "../method/document.ts";
import { recipeFiles } from "../method/files.ts";
import { type Files, METHOD_FILE } from "../method/folder.ts";
import {
  entryScriptsOf,
  Recipe,
  recipeFields,
  recipeHash,
  recipeProblems,
  ScriptName,
  scriptsUsedBy,
} from "../method/recipe.ts";
import type { Report } from "../method/report.ts";
import type { Toolbox } from "../method/tool.ts";
import type { Model, Turn } from "../model/types.ts";
import { CITING, section, showFieldNotes, showRecords } from "../observe/exhibits.ts";
import type { Observation, Verdict } from "../store/library-records.ts";

const MOST_ROWS_TOLD = 12;

/** All that a model needs to know to write a method. */
const FORMAT_GUIDE = `# The format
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

const GATE_GUIDE = `# How your work is checked
It is replayed on the run's records and on other cases, some of which you cannot see. It is rejected if:
- a check that passes now fails, on its figures, its calls or its writes. Keep the steps and their conditions unless the fault is in them.
- it only works for this customer. It is replayed with other ids, names and amounts. Never write down a customer's id, name or amounts, even in a comment.
- an amount of money cites no field, cites one that is not a number in the records, or cites one whose alteration changes no amount. Cite only what you compute with.
- a figure is worked out as what is left of the total. The total's first cited field is altered alone, and then the figures must stay, with the difference in unexplained.`;

const INSTRUCTIONS = `You maintain a method: a small program that does one kind of task for a support team, who pass its \
figures on to customers. One of its runs has shown a fault. Revise the method so that it mends the whole kind of fault, \
for any customer and any records that the field notes describe, and not just this run. Keep the code short and readable.

Reply with one outcome:
- revised: give the whole new text of each file that changes or is new. Leave the others out.
- contradicted: the records show that the observation is wrong. Give the fields that show it in cites, and no files.
- gave_up: no honest revision can meet it with these tools. Give no files.
explanation is one or two plain sentences for the team: what the method does differently now, or why nothing changes. \
For a revision it names no customer.

${FORMAT_GUIDE}

${GATE_GUIDE}`;

const Revision = z.object({
  outcome: z.enum(["revised", "contradicted", "gave_up"]),
  files: z.array(z.object({ path: z.string(), content: z.string() })),
  cites: z.array(z.string()),
  explanation: z.string(),
});

/** A proposer writes a version and nothing else: a scope or a check in its `method.yaml` is an unknown key. */
const RecipeFile = z.strictObject(recipeFields);

export interface Brief {
  edition: { method: Pick<Edition["method"], "profile">; version: Pick<Edition["version"], "recipe"> };
  observation: Observation;
  fixture: Fixture;
  /** What the current version makes of the fixture. */
  report: Report | null;
  problems: string[];
  invariants: Invariant[];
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
}

const KINDS: Partial<Record<Observation["kind"], string>> = {
  correction: "A teammate corrected the answer",
  working: "A teammate said how this work should be done. Leave the figures as they are",
  confirmation: "A teammate confirmed this answer. Make the method give it, and work for any customer",
  review: "A review held the answer against the records",
  invariant: "The run broke an invariant",
  remainder: "The run left a remainder unexplained. Give up if the records do not explain it",
};

function showFiles(files: Files): string {
  return Object.entries(files)
    .map(([path, text]) => `=== ${path}\n${text.trimEnd()}`)
    .join("\n\n");
}

function showBrief({ edition, observation, fixture, report, problems, invariants }: Brief, tools: Toolbox): string {
  const { profile } = edition.method;
  const files = showFiles(recipeFiles(edition.version.recipe));
  const rules = invariants.map(({ title, expect }) =>
    [`- ${title}`, ...(expect.assert ?? []).map(({ that }) => `  ${that}`)].join("\n"),
  );
  return [
    section(`The method: ${profile.title}`, `${profile.description.trim()}\n\n${files}`),
    section(KINDS[observation.kind] ?? observation.kind, observation.text),
    section("What the run must give (minor units)", JSON.stringify(observation.expect)),
    section("What it gives now", [JSON.stringify(report), ...problems].join("\n")),
    ...(rules.length > 0 ? [section("Invariants that every run must keep", rules.join("\n"))] : []),
    showFieldNotes(profile.scope.tools, tools),
    showRecords(fixture),
  ].join("\n\n");
}

function applyEdit(parent: Recipe | undefined, edited: { path: string; content: string }[], tools: Toolbox): Recipe {
  const stray = edited.find(({ path }) => path !== METHOD_FILE && !ScriptName.safeParse(path).success);
  if (stray)
    throw new KnackError("method", `${stray.path}: only ${METHOD_FILE} and .js files beside it can be changed`);
  const files = {
    ...(parent && recipeFiles(parent)),
    ...Object.fromEntries(edited.map(({ path, content }) => [path, content])),
  };
  const { [METHOD_FILE]: text = "", ...scripts } = files;
  const fields = parseDocumentAs(RecipeFile, METHOD_FILE, text, (file) => recipeProblems({ ...file, scripts }, tools));
  const entries = entryScriptsOf(fields.steps);
  // A script that no step used before may be there for a command, so only those that this edit orphans are dropped.
  const usedBefore = scriptsUsedBy(entryScriptsOf(parent?.steps ?? []), parent?.scripts ?? {});
  const spare = Object.keys(parent?.scripts ?? {}).filter((name) => !(name in usedBefore));
  return Recipe.parse({ ...fields, scripts: scriptsUsedBy([...entries, ...spare], scripts) });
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

export function startProposer(model: Model, brief: Brief, tools: Toolbox): Proposer {
  const parent = brief.edition.version.recipe;
  const turns: Turn[] = [{ role: "user", content: showBrief(brief, tools) }];
  const tell = (text: string): void => {
    turns.push({
      role: "user",
      content: `${text}\n\nTry again. Your files are laid over the original method, not over your last try.`,
    });
  };
  return {
    async propose(): Promise<Proposal> {
      try {
        const { value } = await model.ask({
          purpose: "revise_method",
          instructions: INSTRUCTIONS,
          turns,
          reply: Revision,
        });
        const { outcome, explanation, cites, files } = value;
        if (outcome !== "revised") return { kind: outcome, explanation, cites };
        turns.push({ role: "assistant", content: JSON.stringify(value) });
        const recipe = applyEdit(parent, files, tools);
        if (recipeHash(recipe) === recipeHash(parent)) throw new KnackError("method", "The revision changes nothing.");
        return { kind: outcome, recipe, explanation };
      } catch (error) {
        if (!(error instanceof KnackError) || (error.fault !== "method" && error.fault !== "model")) throw error;
        if (turns.at(-1)?.role === "assistant") tell(error.message);
        return { kind: "invalid", problem: error.message };
      }
    },
    reject: (verdict) => tell(describeRejection(verdict)),
  };
}
