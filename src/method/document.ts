import { isMap, isNode, isPair, isScalar, LineCounter, parseDocument, visit } from "yaml";
import type { z } from "zod";
import { KnackError } from "../base/errors.ts";
import { type Path, requireShallow, toJson, tooDeep, tryJson } from "../base/json.ts";
import { toMapping } from "./mapping.ts";

export interface Problem {
  path: Path;
  message: string;
}

function problemsOf(issues: z.core.$ZodIssue[], prefix: Path = []): Problem[] {
  return issues.flatMap((issue): Problem[] => {
    const path = [...prefix, ...issue.path.filter((key) => typeof key !== "symbol")];
    if (issue.code === "unrecognized_keys")
      return issue.keys.map((key) => ({ path: [...path, key], message: "unknown key" }));
    if (issue.code === "invalid_key") return problemsOf(issue.issues, path);
    if (issue.code !== "invalid_union" || issue.errors.length === 0) return [{ path, message: issue.message }];
    // The alternative with the fewest faults is the one that the author meant.
    return issue.errors.map((inner) => problemsOf(inner, path)).reduce((a, b) => (b.length < a.length ? b : a));
  });
}

function describeAbsence(input: unknown): string | undefined {
  if (input === undefined) return "is missing";
  return input === null ? "is empty" : undefined;
}

/**
 * Parses YAML or JSON, and throws every problem at once as `file:line: path: cause`. Under a key that `holdsText`, an
 * unquoted `0012` or `2.10` stays as it was typed.
 */
export function parseDocumentAs<T>(
  schema: z.ZodType<T>,
  file: string,
  text: string,
  findProblems: (value: T) => Problem[] = () => [],
  holdsText: (key: string) => boolean = () => false,
): T {
  // Fixtures are large, and the YAML parser is only needed to say where one is broken.
  const quick = file.endsWith(".json") ? schema.safeParse(tryJson(text, file)) : undefined;
  if (quick?.success && findProblems(quick.data).length === 0) return quick.data;

  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false });
  const refuse = (faults: [offset: number, cause: string][]): KnackError =>
    new KnackError(
      "method",
      faults
        .map(([at, cause]) => `${file}:${lineCounter.linePos(at).line || 1}: ${cause.replaceAll("\n", " ")}`)
        .join("\n"),
    );
  const [syntaxError] = document.errors;
  if (syntaxError?.code === "RESOURCE_EXHAUSTION") throw tooDeep(file);
  if (syntaxError && text.trimStart().startsWith("```"))
    throw refuse([[0, "the text is inside a code fence; delete the lines with ``` before and after it"]]);
  if (syntaxError) {
    const [at] = syntaxError.pos;
    // Text copied from a web page brings these, and nobody can see them.
    const hasOddSpace = text.split("\n")[lineCounter.linePos(at).line - 1]?.includes("\u00A0");
    throw refuse([
      [at, `${syntaxError.message}${hasOddSpace ? "; this line has a no-break space, so retype it" : ""}`],
    ]);
  }
  // YAML would drop the "!" of `when: ! steps.a`, and so turn the condition round.
  visit(document, {
    Scalar(_key, scalar, parents) {
      const { tag, range, source, value } = scalar;
      const key = parents.findLast(isPair)?.key;
      if (value !== null && isScalar(key) && holdsText(String(key.value))) scalar.value = source;
      if (tag?.startsWith("!"))
        throw refuse([[range?.[0] ?? 0, 'YAML takes "!" for a tag; put the value in double quotes']]);
    },
  });

  const offsetOf = (path: Path): number => {
    if (path.length === 0) return 0;
    const parent = document.getIn(path.slice(0, -1), true);
    const pair = isMap(parent) ? parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1)) : undefined;
    const node = pair?.key ?? document.getIn(path, true);
    return (isNode(node) ? node.range?.[0] : undefined) ?? offsetOf(path.slice(0, -1));
  };
  let value: unknown;
  try {
    value = toJson(document.toJS());
  } catch (error) {
    throw refuse([[0, String(error)]]);
  }
  const parsed = schema.safeParse(requireShallow(file, value), {
    error: ({ input }) => describeAbsence(input),
  });
  const problems = parsed.success ? findProblems(parsed.data) : problemsOf(parsed.error.issues);
  if (parsed.success && problems.length === 0) return parsed.data;
  throw refuse(
    problems.map(({ path, message }) => [offsetOf(path), path.length > 0 ? `${toMapping(path)}: ${message}` : message]),
  );
}
