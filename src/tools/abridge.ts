import { plural } from "../base/text.ts";

export const MOST_MESSAGES = 50;

/** Of a long thread, the opening message, which sets the subject, and the newest. The first of those marks the gap. */
export function openingAndNewest<T extends object>(messages: T[]): (T & { skippedBefore?: number })[] {
  const skippedBefore = messages.length - MOST_MESSAGES;
  if (skippedBefore <= 0) return messages;
  const kept = messages.toSpliced(1, skippedBefore);
  return kept.map((message, index) => (index === 1 ? { ...message, skippedBefore } : message));
}

/** For a tool's `notRead`: undefined where nothing was left out. */
export function describeSkipped(place: string, messages: { skippedBefore?: number }[]): string[] | undefined {
  const skipped = messages[1]?.skippedBefore;
  return skipped ? [`${plural(skipped, "message")} in the middle of the ${place} went unread.`] : undefined;
}
