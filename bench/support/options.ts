import { KnackError } from "../../src/base/errors.ts";
import type { Figure } from "../figure.ts";

export function wholeNumber(option: string, text: string, most: number = 1_000_000): number {
  if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= most) return Number(text);
  throw new KnackError("usage", `--${option} must be a whole number from 1 to ${most}.`);
}

/** A figure that is shown for comparison. */
export function noted(name: string, value: number): Figure {
  return { name, value, target: "no target", met: true };
}
