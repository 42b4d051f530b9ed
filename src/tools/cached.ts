import { LRUCache } from "lru-cache";

const MOST_ENTRIES = 10_000;
/** As a time to live. */
export const FOREVER = 0;

/** Callers of one key share one call, and a failure is not kept. An expired entry is never served: these decide access. */
export function cached<T>(ttlMs: number, load: (key: string) => Promise<T>): (key?: string) => Promise<T> {
  const cache = new LRUCache<string, { value: T }>({
    max: MOST_ENTRIES,
    ttl: ttlMs,
    ignoreFetchAbort: true,
    fetchMethod: async (key) => ({ value: await load(key) }),
  });
  return async (key = "") => (await cache.forceFetch(key)).value;
}
