import type { Block, Message } from "../base/message.ts";
import { type Audience, mayShow } from "../base/task.ts";
import { plural } from "../base/text.ts";
import { type Edition, labelOf } from "../library/methods.ts";
import { changedFiles } from "../method/files.ts";
import type { Recipe } from "../method/recipe.ts";
import type { Verdict } from "../store/library-records.ts";
import { SOUND_REPORT } from "../work/invariants.ts";

const MOST_NAMED = 4;

/** The new check first, then a few others by name, and the rest as a count. */
function passedChecks({ rows, candidate }: Verdict, viewer: Audience): string[] {
  const passed = rows.filter(({ after }) => after === "pass");
  const isTarget = ({ checkId }: { checkId: string }): number => Number(checkId === candidate.targetCheckId);
  const named = passed
    .filter(
      ({ aspect, checkId, audience }) =>
        ["case", "invariant"].includes(aspect) && checkId !== SOUND_REPORT.name && mayShow(audience, viewer),
    )
    .sort((a, b) => isTarget(b) - isTarget(a))
    .slice(0, MOST_NAMED);
  const rest = passed.length - named.length;
  return [
    ...named.map(({ title }) => title),
    ...(rest > 0 ? [`${plural(rest, "more replay")}, with names and amounts changed too`] : []),
  ];
}

/** What changed and which checks passed, in a few lines, with Undo. */
export function lessonMessage(
  verdict: Verdict,
  edition: Edition,
  parent: Recipe | undefined,
  viewer: Audience,
): Message {
  const { version, isProvisional } = edition;
  const files = changedFiles(parent, version.recipe).map(({ path }) => path);
  const basis = isProvisional ? " It is provisional until more answers are confirmed." : "";
  const blocks: Block[] = [
    { kind: "text", text: `Learned: ${labelOf(edition)} is now the default.`, isStrong: true },
    { kind: "text", text: version.reason },
    { kind: "list", title: "Checks passed", items: passedChecks(verdict, viewer) },
    { kind: "footnote", text: `Changed: ${files.join(", ")}.${basis}` },
  ];
  return { kind: "lesson", blocks, actions: parent ? [{ name: "undo", target: version.id, label: "Undo" }] : [] };
}
