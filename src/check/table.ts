import { type Audience, mayShow } from "../base/task.ts";
import { plural } from "../base/text.ts";
import type { Outcome, Row } from "../store/library-records.ts";

export const ASPECT_NAMES: Record<Row["aspect"], string> = {
  loading: "loading",
  ending: "ending",
  case: "case",
  invariant: "invariant",
  rule: "rule",
  disguise: "in disguise",
  cited: "cited fields",
  control: "control",
  parity: "same answer",
};

const MARKS: Record<Outcome, string> = { pass: "pass", fail: "FAIL", inconclusive: "unsure", skipped: "-" };

export const isFailing = ({ after }: Row): boolean => after === "fail" || after === "inconclusive";

/** A private case shows its outcome to everyone, and its title and values only to its own audience. */
export function rowFor(viewer: Audience, row: Row): Row {
  const title = row.aspect === "rule" ? "A rule, on something private" : "A private case";
  return mayShow(row.audience, viewer) ? row : { ...row, title, problems: [], problemsBefore: [] };
}

/** A long table lists the rows that fail or changed, and counts the rest. */
export function describeRows(rows: Row[], most: number = 16): string {
  const shown =
    rows.length <= most ? rows : rows.filter((row) => row.after !== "pass" || row.before === "fail").slice(0, most);
  const line = (before: string, after: string, aspect: string, title: string): string =>
    `${before.padEnd(8)}${after.padEnd(8)}${aspect.padEnd(14)}${title}`;
  const lines = shown.flatMap((row) => [
    line(MARKS[row.before], MARKS[row.after], ASPECT_NAMES[row.aspect], row.title),
    ...row.problems.slice(0, 4).map((problem) => line("", "", "", `  ${problem}`)),
  ]);
  const rest = rows.filter((row) => !shown.includes(row));
  const passing = rest.filter(({ after }) => after === "pass").length;
  const count = `${plural(rest.length, shown.length > 0 ? "more row" : "row")}: ${passing} pass, ${rest.length - passing} do not`;
  return [
    ...(shown.length > 0 ? [line("before", "after", "kind", "check")] : []),
    ...lines,
    ...(rest.length > 0 ? [count] : []),
  ].join("\n");
}
