import { setTimeout as sleep } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { z } from "zod";
import { causeOf, type Log } from "../base/log.ts";
import type { Slack } from "../tools/slack/client.ts";

/** The 👀 on a request. Nothing waits for it, and nothing fails for want of it. */
export interface WorkingSign {
  show(channel: string, timestamp: string): void;
  clear(channel: string, timestamp: string): void;
  /** Gives the last signs a moment to come down. */
  stop(): Promise<void>;
}

// Few at a time, so that in a burst they take nothing from acknowledgements and answers.
const MOST_AT_ONCE = 4;
const STOP_GRACE_MS = 2000;

export function createWorkingSign(slack: Slack, log: Log): WorkingSign {
  const limit = pLimit(MOST_AT_ONCE);
  const signs = new LRUCache<string, { shown?: Promise<void> }>({ max: 10_000 });
  const pending = new Set<Promise<void>>();

  async function react(verb: "add" | "remove", channel: string, timestamp: string): Promise<void> {
    await slack
      .call(`${verb} a reaction`, z.unknown(), (web) => web.reactions[verb]({ channel, timestamp, name: "eyes" }))
      .catch((error: unknown) => log.debug({ cause: causeOf(error) }, "the working sign failed"));
  }

  function inBackground(work: () => Promise<void>): void {
    const task = limit(work).finally(() => pending.delete(task));
    pending.add(task);
  }

  return {
    show(channel, timestamp): void {
      signs.set(`${channel}:${timestamp}`, {});
      inBackground(async () => {
        const sign = signs.get(`${channel}:${timestamp}`);
        if (sign) await (sign.shown = react("add", channel, timestamp));
      });
    },
    clear(channel, timestamp): void {
      // A sign that is unknown here may have been put up by another process.
      const sign = signs.get(`${channel}:${timestamp}`);
      signs.delete(`${channel}:${timestamp}`);
      if (sign && !sign.shown) return;
      inBackground(async () => {
        await sign?.shown;
        await react("remove", channel, timestamp);
      });
    },
    async stop(): Promise<void> {
      await Promise.race([Promise.all(pending), sleep(STOP_GRACE_MS, undefined, { ref: false })]);
      limit.clearQueue();
    },
  };
}
