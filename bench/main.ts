import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ensureDependencies } from "../scripts/dependencies.mjs";
import { messageOf } from "../src/base/errors.ts";
import type { Figure } from "./figure.ts";

const dir = import.meta.dirname;

// Benchmarks are told from their helpers by their text, since importing one may need packages that are not there yet.
const sourceOf = (name: string): string => readFileSync(join(dir, `${name}.ts`), "utf8");
const isBenchmark = (name: string): boolean => /^export default /m.test(sourceOf(name));
const needsDependencies = (name: string): boolean => /^export const needsBenchDependencies\b/m.test(sourceOf(name));

function table(figures: Figure[]): string {
  const rows = figures.map(({ name, value, target, met }) => [
    name,
    value.toLocaleString("en-US", {
      maximumSignificantDigits: 4,
      maximumFractionDigits: 0,
      roundingPriority: "morePrecision",
    }),
    target,
    met ? "met" : "NOT MET",
  ]);
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const pad = (cell: string, column: number): string => cell[column === 1 ? "padStart" : "padEnd"](widthOf(column));
  return rows.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}

async function main(argv: string[]): Promise<number> {
  const [name = "", ...args] = argv.filter((arg) => arg !== "--json");
  const names = readdirSync(dir)
    .flatMap((file) => (file.endsWith(".ts") ? [file.slice(0, -3)] : []))
    .filter(isBenchmark);
  if (!names.includes(name)) {
    console.error(`Usage: npm run bench -- NAME [ARGUMENTS] [--json]\nNAME is one of: ${names.join(", ")}`);
    return 2;
  }
  if (needsDependencies(name)) await ensureDependencies(dir);

  const benchmark = await import(pathToFileURL(join(dir, `${name}.ts`)).href);
  const figures: Figure[] = await benchmark.default(args);
  if (figures.length === 0) throw new Error(`The benchmark ${name} measured nothing.`);
  console.log(argv.includes("--json") ? JSON.stringify(figures, null, 2) : table(figures));
  return figures.every(({ met }) => met) ? 0 : 1;
}

process.exitCode = await main(process.argv.slice(2)).catch((error: unknown) => {
  console.error(error instanceof TypeError ? error : messageOf(error));
  return error instanceof Error && "fault" in error && error.fault === "usage" ? 2 : 1;
});
