import { ASPECT_NAMES, isFailing } from "../check/table.ts";
import { escapeHtml } from "../method/render.ts";
import { stripControls } from "../base/text.ts";
import type { Row } from "../store/library-records.ts";

export interface Checked {
  id: string;
  passed: boolean;
  rows: Row[];
  /** Why the folder or its scripts do not load, each as `file:line: cause`. Nothing is replayed then. */
  errors: string[];
}

/** XML cannot hold control characters, lone surrogates or the two last code points, even escaped. */
function xml(text: string): string {
  return escapeHtml(stripControls(text.toWellFormed()).replaceAll(/[\uFFFE\uFFFF]/g, ""));
}

function testCase(id: string, name: string, body: string): string {
  return `    <testcase classname="${xml(id)}" name="${xml(name)}">${body}</testcase>`;
}

function fault(tag: "error" | "failure", problems: string[]): string {
  return `<${tag} message="${xml(problems[0] ?? "")}">${xml(problems.join("\n"))}</${tag}>`;
}

function rowCase(id: string, row: Row): string {
  const skipped = row.after === "skipped" ? "<skipped/>" : "";
  const body = isFailing(row) ? fault("failure", row.problems) : skipped;
  return testCase(id, `${ASPECT_NAMES[row.aspect]}: ${row.title}`, body);
}

/** Each method is one test that it loads, and one for each row. */
function counts(results: Checked[]): string {
  const rows = results.flatMap((result) => result.rows);
  const errors = results.filter((result) => result.errors.length > 0).length;
  return `tests="${results.length + rows.length}" failures="${rows.filter(isFailing).length}" errors="${errors}"`;
}

export function toJunit(results: Checked[]): string {
  const suites = results.flatMap((result) => [
    `  <testsuite name="${xml(result.id)}" ${counts([result])}>`,
    testCase(result.id, "The method loads", result.errors.length > 0 ? fault("error", result.errors) : ""),
    ...result.rows.map((row) => rowCase(result.id, row)),
    "  </testsuite>",
  ]);
  const head = ['<?xml version="1.0" encoding="UTF-8"?>', `<testsuites name="knack check" ${counts(results)}>`];
  return [...head, ...suites, "</testsuites>"].join("\n");
}
