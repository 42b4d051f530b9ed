import { LRUCache } from "lru-cache";

const MOST_BYTES = 4 * 1024 * 1024;
/** A sealed body starts with random bytes of its own, so they change whenever the record does, in any process. */
const TELLING_BYTES = 32;

/** Gives the record for a sealed body, and parses it only the first time. */
export type Decoded = <T>(body: Buffer, parse: (body: Buffer) => T) => T;

function freeze<T>(value: T): T {
  if (typeof value === "object" && value !== null) Object.values(Object.freeze(value)).forEach(freeze);
  return value;
}

export function createDecoded(): Decoded {
  const records = new LRUCache<string, { record: unknown }>({ maxSize: MOST_BYTES });
  return <T>(body: Buffer, parse: (body: Buffer) => T): T => {
    const key = body.toString("latin1", 0, TELLING_BYTES);
    const known = records.get(key) ?? { record: freeze(parse(body)) };
    records.set(key, known, { size: body.length });
    return known.record as T;
  };
}
