import { isOutage, messageOf } from "../base/errors.ts";

/** Knack works in spite of a `warning`, but does less or less safely. */
export type Finding =
  | { status: "ok" | "skipped"; text: string }
  | { status: "warning" | "failed"; text: string; fix: string };

export const ok = (text: string): Finding => ({ status: "ok", text });
export const skipped = (text: string): Finding => ({ status: "skipped", text });
export const warning = (text: string, fix: string): Finding => ({ status: "warning", text, fix });
export const failed = (text: string, fix: string): Finding => ({ status: "failed", text, fix });

/** An outage says nothing about a credential, so it gets a fix of its own. */
export function failure(error: unknown, fix: string, urlSetting?: string): Finding {
  const mayBeNetwork = urlSetting && isOutage(error);
  return failed(messageOf(error), mayBeNetwork ? `Try again, then check the network and ${urlSetting}.` : fix);
}

/** What the work found, or its failure with the fix. */
export function probe(work: Promise<Finding>, fix: string, urlSetting?: string): Promise<Finding> {
  return work.catch((error: unknown) => failure(error, fix, urlSetting));
}
