import { join } from "node:path";

/** A file that ships with Knack, in a checkout or an installed package alike. */
export function shippedPath(...parts: string[]): string {
  return join(import.meta.dirname, "..", "..", ...parts);
}
