import { EventEmitter, once } from "node:events";
import type { StandIns } from "../../src/demo/stage.ts";

const ANSWER_WAIT_MS = 300_000;

export interface Desk {
  /** Resolves to the milliseconds from the mention to its answer being in Slack. */
  timeAnswer(url: string, asker: string, request: string): Promise<number>;
}

/** Times answers as the stand-in sees them arrive. It fails on any reply that is not an answer with a note. */
export function watchAnswers({ slack }: StandIns): Desk {
  const posts = new EventEmitter();
  const seen = new Map<string | null, { at: number; text: string }>();
  slack.mishap = ({ url, body }) => {
    if (!url.pathname.endsWith("/chat.postMessage")) return undefined;
    const at = performance.now() + slack.latencyMs;
    const post = new URLSearchParams(body);
    const thread = post.get("thread_ts");
    if (!seen.has(thread)) seen.set(thread, { at, text: post.get("blocks") ?? "" });
    posts.emit(thread ?? "");
    return undefined;
  };
  return {
    async timeAnswer(url, asker, request) {
      slack.sendEventsTo(`${url}/slack/events`);
      const started = performance.now();
      const { thread } = await slack.mention(asker, "C0SUPPORT", request);
      if (!seen.has(thread)) await once(posts, thread, { signal: AbortSignal.timeout(ANSWER_WAIT_MS) });
      const { at = NaN, text = "" } = seen.get(thread) ?? {};
      if (!text.includes("I added the internal note"))
        throw new Error(`That is no answer with a note: ${text.slice(0, 500)}`);
      return at - started;
    },
  };
}
