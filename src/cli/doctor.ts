import type { Command } from "commander";
import { plural } from "../base/text.ts";
import type { AreaFinding } from "../doctor/doctor.ts";
import { readSettings } from "./open.ts";
import { columns, type JsonOption, print, printing } from "./output.ts";
import { withProgress } from "./progress.ts";

const MARKS: Record<AreaFinding["status"], string> = { ok: "ok", skipped: "-", warning: "warn", failed: "FAIL" };

function rowsOf(finding: AreaFinding): string[][] {
  const [first = "", ...rest] = [...finding.text.split("\n"), ...("fix" in finding ? [`Fix: ${finding.fix}`] : [])];
  return [[MARKS[finding.status], finding.area, first], ...rest.map((line) => ["", "", line])];
}

async function run(options: JsonOption): Promise<void> {
  const findings = await withProgress("Testing the set-up", async () =>
    (await import("../doctor/doctor.ts")).examine(readSettings),
  );
  const count = (wanted: string): number => findings.filter(({ status }) => status === wanted).length;
  const summary = `${plural(count("failed"), "failure")}, ${plural(count("warning"), "warning")}.`;
  print(options, { ok: count("failed") === 0, findings }, `${columns(findings.flatMap(rowsOf))}\n\n${summary}`);
  if (count("failed") > 0) process.exitCode = 1;
}

export function addDoctorCommand(program: Command): void {
  printing(program, "doctor", "test the set-up, and name each fix").action(run);
}
