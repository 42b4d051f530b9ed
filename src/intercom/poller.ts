import pLimit from "p-limit";
import { z } from "zod";
import type { Clock } from "../base/clock.ts";
import type { Json } from "../base/json.ts";
import { withBackoff } from "../base/retry.ts";
import type { Table } from "../store/table.ts";
import type { Intercom } from "../tools/intercom/index.ts";

const STARTED = "intercom.startedAt";
const POLLED = "intercom.polledAt";
const OLDEST_HAND_OFF_S = 7 * 24 * 3600;
/** Intercom's search index lags, and its clock is not ours. */
const OVERLAP_S = 300;
/** Times are whole seconds, so a conversation that has only just moved can move again under the same time. */
const SETTLED_S = 10;
const READS_AT_ONCE = 4;

interface Sources {
  intercom: Intercom;
  marks: Table<Json>;
  clock: Clock;
}

const secondsOf = (clock: Clock): number => Math.floor(clock().getTime() / 1000);

/** The time from which notes count: a new install answers no old mentions, and a week-old question has gone stale. */
export async function horizonOf({ marks, clock }: Sources): Promise<number> {
  const now = secondsOf(clock);
  await marks.add(STARTED, now);
  return Math.max(z.number().parse(await marks.require(STARTED)), now - OLDEST_HAND_OFF_S);
}

/** Each call reads the conversations that have moved. The cursor advances only when every one of them was read. */
export function createPoller(sources: Sources, read: (conversationId: string) => Promise<void>): () => Promise<void> {
  const { intercom, marks, clock } = sources;
  let alreadyRead = new Set<string>();

  return async () => {
    const now = secondsOf(clock);
    const polledAt = z.number().safeParse(await marks.get(POLLED)).data ?? 0;
    const since = Math.max(polledAt, await horizonOf(sources)) - OVERLAP_S;
    const query = { field: "updated_at", operator: ">", value: since } as const;
    const found = await Promise.all([
      withBackoff(() => intercom.searchConversations(query, Infinity)),
      withBackoff(() => intercom.searchTickets(query, Infinity)),
    ]);
    const moved = new Map(found.flat().map((thread) => [`${thread.id}@${thread.updated_at}`, thread]));
    alreadyRead = alreadyRead.intersection(moved);
    const failures: unknown[] = [];
    await pLimit(READS_AT_ONCE).map(moved, async ([version, { id, updated_at }]) => {
      if (alreadyRead.has(version)) return;
      try {
        await withBackoff(() => read(id));
        if (updated_at < now - SETTLED_S) alreadyRead.add(version);
      } catch (error) {
        failures.push(error);
      }
    });
    if (failures.length > 0) throw failures[0];
    await marks.put(POLLED, now);
  };
}
