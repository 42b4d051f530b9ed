import { timingSafeEqual } from "node:crypto";
import { hashOf } from "./json.ts";

/** Compares hashes, so that the time taken tells neither the secret nor its length. */
export function isSameSecret(a: string, b: string): boolean {
  return timingSafeEqual(Buffer.from(hashOf(a)), Buffer.from(hashOf(b)));
}
