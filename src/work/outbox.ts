import { z } from "zod";
import { type Clock, DAY_MS } from "../base/clock.ts";
import { isOutage, messageOf, ServiceError, withBackoff } from "../base/errors.ts";
import { canonical, type Json } from "../base/json.ts";
import { causeOf, type Log } from "../base/log.ts";
import { type Delivery, type Message, type Place, placeKey, type Surface } from "../base/task.ts";
import type { JobKind } from "../store/queue.ts";
import type { OutboxEntry, Run, Write } from "../store/run-records.ts";
import type { Store } from "../store/store.ts";

/** Everything is recorded before it is sent, and a marker is sent once, however often it is offered. */
export interface Outbox {
  /** Never fails for a service: the message is kept, and sent once the service takes it. */
  post(marker: string, place: Place, message: Message): Promise<void>;
  /** Replaces a posted message, where its surface allows that. */
  amend(marker: string, message: Message): Promise<void>;
  /** Throws if the write could not be made. It is tried again only when it is offered again. */
  write(marker: string, run: Run, write: Write, send: (delivery: Delivery) => Promise<Json>): Promise<void>;
}

export type SendOutcome = "sent" | "kept" | "dropped";

interface OutboxOptions {
  store: Store;
  surfaces: Partial<Record<Place["surface"], Surface>>;
  clock: Clock;
  log: Log;
  onSend?(outcome: SendOutcome, surface: Place["surface"], error?: unknown): void;
}

const RESEND: JobKind<string> = { name: "resend", lane: "work", payload: z.string() };
const SWEEP_MS = 5 * 60_000;
const GIVE_UP_AFTER_MS = DAY_MS;

/**
 * Someone waits for an answer, and what stops it can be mended, as by inviting Knack to the channel. A notice that is
 * turned down for good, such as a digest for someone who has left, would only keep the outbox stuck.
 */
function isWorthKeeping({ kind }: Message, error: unknown): boolean {
  const isRefusal = error instanceof ServiceError && !error.isTransient && error.reason === undefined;
  return !isRefusal || kind !== "notice";
}

export function createOutbox({ store, surfaces, clock, log, onSend }: OutboxOptions): Outbox {
  const record = (marker: string, place: Place, content: OutboxEntry["content"]): Promise<boolean> =>
    store.outbox.add(marker, {
      marker,
      place,
      content,
      state: "sending",
      result: null,
      createdAt: clock().toISOString(),
    });
  const settle = (marker: string, state: OutboxEntry["state"], result: Json): Promise<unknown> =>
    store.outbox.update(marker, (entry) => ({ ...entry, state, result }));

  async function deliver(
    marker: string,
    isResend: boolean,
    send: (delivery: Delivery) => Promise<Json>,
  ): Promise<void> {
    await settle(marker, "sent", await withBackoff((attempt) => send({ marker, isResend: isResend || attempt > 1 })));
  }

  async function sendMessage(marker: string, place: Place, message: Message, isResend: boolean): Promise<void> {
    const surface = surfaces[place.surface];
    // The terminal has no surface: a command prints what was recorded for its place.
    if (place.surface === "terminal") return void (await settle(marker, "sent", null));
    // A command that runs beside the server may lack its keys. The server's sweep then finds the message.
    if (!surface) return;
    try {
      await deliver(marker, isResend, (delivery) => surface.send(place, message, delivery));
      onSend?.("sent", place.surface);
    } catch (error) {
      const isKept = isWorthKeeping(message, error);
      onSend?.(isKept ? "kept" : "dropped", place.surface, error);
      const level = isOutage(error) ? "warn" : "error";
      log[level]({ marker, cause: causeOf(error) }, isKept ? "message kept for later" : "message refused");
      // Until a message is sent, its result is why it was not.
      await settle(marker, isKept ? "sending" : "failed", causeOf(error));
      if (isKept) throw error;
    }
  }

  // Resends go through one job group, so that two of them never look for the same marker at once.
  const resendLater = (marker: string, round: number = 0): Promise<boolean> =>
    store.queue.add(RESEND, marker, { key: `${marker}:${round}`, group: `resend:${marker}` });

  store.queue.handle(RESEND, async (marker) => {
    const entry = await store.outbox.get(marker);
    if (entry?.state === "sending" && entry.content.kind === "message")
      await sendMessage(marker, entry.place, entry.content.message, true);
  });
  store.queue.every("sweep-outbox", SWEEP_MS, async () => {
    const now = clock().getTime();
    for (const { marker, place, content, createdAt } of await store.outbox.list({ state: "sending" })) {
      const age = now - Date.parse(createdAt);
      if (age > GIVE_UP_AFTER_MS) {
        log.error({ marker }, "gave up on a message after a day");
        onSend?.("dropped", place.surface);
        await settle(marker, "failed", "The service did not take it for a day.");
      } else if (age > SWEEP_MS && content.kind === "message") await resendLater(marker, Math.floor(now / SWEEP_MS));
    }
  });

  return {
    async post(marker: string, place: Place, message: Message): Promise<void> {
      if (!(await record(marker, place, { kind: "message", message }))) {
        if ((await store.outbox.get(marker))?.state === "sending") await resendLater(marker);
        return;
      }
      await sendMessage(marker, place, message, false).catch(() => resendLater(marker));
    },
    async amend(marker: string, message: Message): Promise<void> {
      const content = { kind: "message", message } as const;
      const entry = await store.outbox.get(marker);
      if (!entry || canonical(entry.content) === canonical(content)) return;
      const { place, state, result: sentId } = entry;
      try {
        if (state === "sent" && typeof sentId === "string")
          await withBackoff(async () => surfaces[place.surface]?.amend?.(place, sentId, message, marker));
      } catch (error) {
        // The record stays as it was posted, so that the next amendment is not skipped.
        return log.warn({ marker, cause: causeOf(error) }, "message not amended");
      }
      await store.outbox.update(marker, (old) => ({ ...old, content }));
    },
    async write(marker: string, run: Run, write: Write, send: (delivery: Delivery) => Promise<Json>): Promise<void> {
      const isNew = await record(marker, run.place, { kind: "write", runId: run.id, write });
      if (!isNew && (await store.outbox.get(marker))?.state === "sent") return;
      await deliver(marker, !isNew, send).catch(async (error: unknown) => {
        await settle(marker, "failed", messageOf(error));
        throw error;
      });
    },
  };
}

/** Oldest first. */
export async function messagesAt(store: Store, place: Place): Promise<{ marker: string; message: Message }[]> {
  const entries = await store.outbox.list({ place: placeKey(place) });
  return entries.flatMap(({ marker, content }) =>
    content.kind === "message" ? [{ marker, message: content.message }] : [],
  );
}
