export interface Reference {
  kind: "link" | "email" | "id" | "code";
  value: string;
}

/** Stands where something was taken out of a text, so that the words on either side do not join. */
export const GAP = " \uFFFC ";

const PATTERNS: [Reference["kind"], RegExp][] = [
  ["link", /\bhttps?:\/\/[^\s<>|"“”`]*[^\s<>|"“”`.,;:!?)\]}'’*]/giu],
  ["email", /(?<![\p{L}\d._%+-])[\p{L}\d][\p{L}\d._%+'-]{0,63}@[\p{L}\d-]+(?:\.[\p{L}\d-]+)+/gu],
  ["id", /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\b[\da-f]{24}\b/gi],
  ["id", /\b[a-z]{2,8}_\w{3,}\b/g],
  ["code", /(?<![\w-])(?=[a-z\d-]{0,40}[a-z])[a-z\d]{2,}(?:-[a-z\d]+){0,3}-\d{3,}\b/gi],
  ["code", /(?<![\w-])(?:\d{8}-\d{4}|[A-Z]{2,}\d{4,}|[A-Z]{2,}-\d+)\b/g],
  ["id", /(?<![\w\p{Sc}]|\d[.,])\d{7,}(?!\w|[.,]\d)/gu],
  ["code", /(?<=#)\d{2,6}\b/g],
];

/** The links, addresses, ids and codes of a text, in that order, and the text without them. */
export function findReferences(text: string): { references: Reference[]; rest: string } {
  const references: Reference[] = [];
  let rest = text;
  for (const [kind, pattern] of PATTERNS) {
    rest = rest.replaceAll(pattern, (value) => {
      references.push({ kind, value });
      return GAP;
    });
  }
  return { references, rest };
}
