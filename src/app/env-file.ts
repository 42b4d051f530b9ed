import { readFileSync } from "node:fs";
import { codeOf, messageOf } from "../base/errors.ts";
import { decodeText } from "../base/text.ts";

export type Env = Record<string, string | undefined>;

const ASSIGNMENT = /^(?:export\s+)?([\w.-]+)\s*=(.*)$/;
const QUOTED = /^\s*(?:"(.*?)"|'(.*?)'|“(.*?)”|‘(.*?)’)\s*(?:#.*)?$/;

export function readEnvFile(path: string, known: string[], problems: string[]): Env {
  let text = "";
  try {
    text = decodeText(readFileSync(path));
  } catch (error) {
    // A folder of that name is someone's Python environment.
    const isAbsent = ["ENOENT", "EISDIR"].includes(codeOf(error));
    if (!isAbsent) problems.push(`${path} cannot be read: ${messageOf(error)}`);
  }
  return parseEnvFile(path, text, known, problems);
}

/** `util.parseEnv` will not do: it skips a bad line without a word, and reads `KNACK_CHANNELS=#billing` as unset. */
export function parseEnvFile(path: string, text: string, known: string[], problems: string[]): Env {
  const values: Env = {};
  for (const [index, padded] of text.split("\n").entries()) {
    const line = padded.trim();
    if (line === "" || line.startsWith("#")) continue;
    const complain = (problem: string): number => problems.push(`${path}, line ${index + 1}: ${problem}`);
    const [, name, rest = ""] = ASSIGNMENT.exec(line) ?? [];
    const quoted = QUOTED.exec(rest)?.slice(1).join("");
    if (name === undefined) complain("expected NAME=value");
    else if (!known.includes(name)) {
      if (known.includes(name.toUpperCase())) complain(`write ${name} in capitals`);
      else if (/^KNACK_/i.test(name)) complain(`there is no setting ${name}`);
    } else if (quoted === undefined && /^\s*["'“‘]/.test(rest)) complain(`the quotes around ${name} do not match`);
    else values[name] = quoted ?? rest.replace(/\s#(\s.*)?$|(?<=[^\s,;])\s+#.*$/, "");
  }
  return values;
}
