export function* batchesOf<T>(items: T[], size: number): Generator<T[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

/** Each id once, at the place where it first stands, with its last item. */
export function distinctById<T extends { id: string }>(items: T[]): T[] {
  return [...new Map(items.map((item) => [item.id, item])).values()];
}

/** The items whose conditions hold. */
export function thoseThatHold<T>(entries: [condition: unknown, item: T][]): T[] {
  return entries.flatMap(([holds, item]) => (holds ? [item] : []));
}
