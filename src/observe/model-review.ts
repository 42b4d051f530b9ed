import { z } from "zod";
import { toJson } from "../base/json.ts";
import { isField } from "../check/identities.ts";
import type { Fixture } from "../method/checks.ts";
import { CITING } from "../method/guide.ts";
import type { Recipe } from "../method/recipe.ts";
import { type Report, sumOf, type Sums } from "../method/report.ts";
import type { Toolbox } from "../method/tool.ts";
import type { Model } from "../model/types.ts";
import { locateCitations } from "../work/citations.ts";
import { section, showFieldNotes, showRecords } from "./exhibits.ts";
import { givesValues } from "./figures.ts";
import { maskFor } from "./mask.ts";

const INSTRUCTIONS = `You review an answer that an automated method gave, before a support team relies on it. \
Hold each statement and figure in it against the records. That the parts add up does not show that they are right.

If the records bear the answer out, say that it holds, and give no figures.
If they do not, say what is wrong in one or two plain sentences for a teammate, and give every figure as it should be.

You do no arithmetic. Give each figure as terms: a term is the product of its cited fields, with a sign, and the host \
adds them up. Exactly one field of a term is money. ${CITING}
The figures must come to the answer's total without citing the total's own fields. Use only the declared figure keys.`;

const Term = z.object({ sign: z.enum(["+", "-"]), fields: z.array(z.string()) });
const Review = z.object({
  explanation: z.string(),
  verdict: z.enum(["holds", "wrong"]),
  figures: z.array(z.object({ key: z.string(), terms: z.array(Term) })),
});
type Review = z.infer<typeof Review>;

export interface Reviewed {
  recipe: Recipe;
  report: Report;
  fixture: Fixture;
}

interface ReviewFinding {
  explanation: string;
  figures: Sums;
  cites: string[];
}

/** The host's own sums of the cited fields, or undefined where the review cannot be verified from them. */
function verify(review: Review, { recipe, report, fixture }: Reviewed, tools: Toolbox): Sums | undefined {
  const locate = locateCitations(fixture.reads, tools);
  const placeOf = (cite: string): string => JSON.stringify(locate(cite)[0]);
  const totalFields = new Set(report.total?.cites.map(placeOf));
  const seen = new Set<string>();
  const figures: Sums = {};
  for (const { key, terms } of review.figures) {
    if (!Object.hasOwn(recipe.figures, key)) return undefined;
    for (const { sign, fields } of terms) {
      const spots = fields.flatMap((field) => locate(field).slice(0, 1));
      const money = spots.filter(({ read, path }) => isField(tools, fixture.reads[read]?.tool ?? "", "money", path));
      const term = sign + fields.map(placeOf).sort().join();
      if (spots.length !== fields.length || money.length !== 1 || seen.has(term)) return undefined;
      if (fields.some((field) => totalFields.has(placeOf(field)))) return undefined;
      seen.add(term);
      figures[key] =
        (figures[key] ?? 0) + Math.round(spots.reduce((product, { value }) => product * value, sign === "+" ? 1 : -1));
    }
  }
  return seen.size > 0 && sumOf(figures) === report.total?.amount ? figures : undefined;
}

/** A model compares the answer with the records. Its word binds only as far as the host can work it out again. */
export async function reviewByModel(
  model: Model,
  reviewed: Reviewed,
  tools: Toolbox,
): Promise<ReviewFinding | "holds" | "unverified"> {
  const { recipe, report, fixture } = reviewed;
  const used = fixture.reads.map(({ tool }) => tool);
  const mask = maskFor(fixture, { tools, recipe });
  const content = [
    section("The answer (money in minor units)", JSON.stringify(mask.hide(toJson({ ...report, reply: undefined })))),
    section("Declared figure keys", JSON.stringify(recipe.figures)),
    ...(recipe.guidance ? [section("The method's guidance", recipe.guidance)] : []),
    showFieldNotes(used, tools),
    showRecords(mask.fixture, "full"),
  ].join("\n\n");
  const { value: masked } = await model.ask({
    purpose: "review_run",
    instructions: INSTRUCTIONS,
    turns: [{ role: "user", content }],
    reply: Review,
  });
  const value = mask.restore(masked);
  if (value.verdict === "holds") return "holds";
  const figures = verify(value, reviewed, tools);
  if (!figures || givesValues(report, { figures })) return "unverified";
  return {
    explanation: value.explanation,
    figures,
    cites: value.figures.flatMap(({ terms }) => terms.flatMap(({ fields }) => fields)),
  };
}
