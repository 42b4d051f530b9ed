// A finding is a conclusion that is no part of the total, such as whether an order can be cancelled.
import { z } from "zod";
import { oneLine } from "../base/text.ts";
import { formatDate, formatMoney } from "./format.ts";

/** How a recipe declares one. `name` is what people see. */
export const FindingDeclaration = z
  .strictObject({
    name: z.string().min(1),
    type: z.enum(["yesNo", "choice", "date", "id", "amount"]),
    choices: z.array(z.string().min(1)).min(2).optional(),
  })
  .refine(({ type, choices }) => (type === "choice") === (choices !== undefined), {
    path: ["choices"],
    message: 'list them for the type "choice", and for no other',
  });
export type FindingDeclaration = z.infer<typeof FindingDeclaration>;
export type FindingDeclarations = Record<string, FindingDeclaration>;

/** True or false, one of the choices, a date as "2026-11-30", an id, or an amount in minor units. */
export const FindingValue = z.union([z.boolean(), z.string(), z.int()]);
export type FindingValue = z.infer<typeof FindingValue>;

export const Currency = z.string().regex(/^[a-z]{3}$/i);

/** How a value was worked out, one step a line: "2 seats × $120.00 = $240.00". `url` is the record that a step reads. */
export const Arithmetic = z.array(
  z.strictObject({ text: z.string().overwrite(oneLine), url: z.url({ protocol: /^https?$/ }).nullish() }),
);
export type Arithmetic = z.infer<typeof Arithmetic>;

export const Finding = z.strictObject({
  key: z.string(),
  value: FindingValue,
  /** Only for an amount of money. */
  currency: Currency.nullish(),
  /** The fields that it follows from, of any type, each as `<record id>.<path>`. */
  cites: z.array(z.string()).default([]),
  arithmetic: Arithmetic.optional(),
});
export type Finding = z.infer<typeof Finding>;

/** Values by finding key. Null says that the report has no such finding. */
export const FindingValues = z.record(z.string(), FindingValue.nullable());
export type FindingValues = z.infer<typeof FindingValues>;

export function findingsByKey({ findings = [] }: { findings?: Finding[] | undefined }): FindingValues {
  return Object.fromEntries(findings.map(({ key, value }) => [key, value]));
}

const IsoDate = z.iso.date();

/** A value as people read it: "Yes", "30 Nov 2026", "$290.00". */
export function formatFinding(value: FindingValue | null, currency?: string | null): string {
  if (value === null) return "none";
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (typeof value === "number") return currency ? formatMoney(value, currency) : String(value);
  return IsoDate.safeParse(value).success ? formatDate(Date.parse(value) / 1000) : value;
}

/** What the value should be, if it is not of the declared type. */
export function typeProblem({ type, choices = [] }: FindingDeclaration, value: FindingValue): string | undefined {
  switch (type) {
    case "yesNo":
      return typeof value === "boolean" ? undefined : "true or false";
    case "choice":
      return choices.some((choice) => choice === value) ? undefined : `one of ${choices.join(", ")}`;
    case "date":
      return IsoDate.safeParse(value).success ? undefined : 'a date such as "2026-11-30"';
    case "id":
      return typeof value === "string" && value !== "" ? undefined : "an id, as text";
    case "amount":
      return typeof value === "number" ? undefined : "a whole number, in minor units if it is money";
  }
}
