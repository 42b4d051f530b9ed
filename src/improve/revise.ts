import { z } from "zod";
import { KnackError } from "../base/errors.ts";
import { ASPECT_NAMES, isFailing } from "../check/table.ts";
import type { Edition } from "../library/methods.ts";
import type { Fixture, Invariant } from "../method/checks.ts";
import { parseDocumentAs } from "../method/document.ts";
import { recipeFiles } from "../method/files.ts";
import { type Files, METHOD_FILE } from "../method/folder.ts";
import { scriptsUsedBy } from "../method/imports.ts";
import { entryScriptsOf, Recipe, recipeFields, recipeHash, ScriptName } from "../method/recipe.ts";
import type { Report } from "../method/report.ts";
import type { Toolbox } from "../method/tool.ts";
import { recipeProblems } from "../method/validate.ts";
import type { Model, Turn } from "../model/types.ts";
import { section, showFieldNotes, showRecords } from "../observe/exhibits.ts";
import type { Observation, Verdict } from "../store/library-records.ts";
import { FORMAT_GUIDE, GATE_GUIDE } from "./guide.ts";

const MOST_ROWS_TOLD = 12;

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
  const rules = invariants.map(({ title, expect }) =>
    [`- ${title}`, ...(expect.assert ?? []).map(({ that }) => `  ${that}`)].join("\n"),
  );
  return [
    section(
      `The method: ${profile.title}`,
      `${profile.description.trim()}\n\n${showFiles(recipeFiles(edition.version.recipe))}`,
    ),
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
