import type { MessageMetadata } from "@slack/web-api";
import { z } from "zod";
import { ServiceError } from "../base/errors.ts";
import type { Delivery, Message, Surface } from "../base/task.ts";
import { isDm, isRefusal, type Slack } from "../tools/slack/client.ts";
import { isOwn, readMessages } from "../tools/slack/index.ts";
import { isLayoutRefused, type Post, type Posts, toPosts, toTextPosts } from "./posts.ts";

// Slack drops metadata whose type has a dot in it, with no more than a warning.
const EVENT_TYPE = "knack_message";
const Posted = z.object({ ts: z.string() });

const metadataOf = (marker: string): MessageMetadata => ({ event_type: EVENT_TYPE, event_payload: { marker } });

export function createSlackSurface(slack: Slack): Surface {
  /** A channel can be shared between a question and a later message about it. */
  async function open(channelOrUser: string): Promise<string> {
    const channel = await slack.conversation(channelOrUser);
    if (isDm(channel) || !(await slack.channel(channel)).isShared) return channel;
    throw new ServiceError("Knack does not post in a channel that is shared with another organisation.", {
      isTransient: false,
    });
  }

  /** Timestamps by marker. Where Slack will not let the thread be read, a double post is better than none. */
  async function findSent(channel: string, thread: string | null): Promise<Map<unknown, string>> {
    try {
      const [self, messages] = await Promise.all([slack.identity(), readMessages(slack, channel, thread)]);
      const own = messages.filter((message) => isOwn(message, self) && message.metadata?.event_type === EVENT_TYPE);
      return new Map(own.map(({ metadata, ts }) => [metadata?.event_payload.marker, ts]));
    } catch (error) {
      if (isRefusal(error)) return new Map();
      throw error;
    }
  }

  async function post(channel: string, thread: string | null, content: Post, marker: string): Promise<string> {
    const { ts } = await slack.call("post in Slack", Posted, (web) =>
      web.chat.postMessage({
        channel,
        thread_ts: thread ?? undefined,
        text: content.text,
        ...(content.blocks.length > 0 && { blocks: content.blocks }),
        metadata: metadataOf(marker),
        mrkdwn: false,
        parse: "none",
        unfurl_links: false,
        unfurl_media: false,
      }),
    );
    return ts;
  }

  async function update(channel: string, ts: string, content: Post, marker: string): Promise<void> {
    await slack.call("update a Slack message", z.unknown(), (web) =>
      web.chat.update({ channel, ts, ...content, metadata: metadataOf(marker), parse: "none" }),
    );
  }

  /** Posts the parts that are not in the thread yet, and brings those that are up to date. */
  async function sendParts(
    channel: string,
    thread: string,
    parts: Post[],
    { marker, isResend }: Delivery,
  ): Promise<void> {
    const sent = isResend && parts.length > 0 ? await findSent(channel, thread) : undefined;
    for (const [index, part] of parts.entries()) {
      const partMarker = `${marker}/part-${index + 1}`;
      const ts = sent?.get(partMarker);
      await (ts === undefined ? post(channel, thread, part, partMarker) : update(channel, ts, part, partMarker));
    }
  }

  /** Tries the message as blocks, and as text where Slack refuses those. The parts of each have their own markers. */
  async function inEitherLayout<T>(
    message: Message,
    marker: string,
    deliver: (posts: Posts, partsMarker: string) => Promise<T>,
  ): Promise<T> {
    try {
      return await deliver(toPosts(message), marker);
    } catch (error) {
      if (!isLayoutRefused(error)) throw error;
      return deliver(toTextPosts(message), `${marker}/text`);
    }
  }

  return {
    async send(to, message, { marker, isResend }): Promise<string> {
      const channel = await open(to.channel);
      let ts = isResend ? (await findSent(channel, to.thread)).get(marker) : undefined;
      return inEitherLayout(message, marker, async ({ main, parts }, partsMarker) => {
        ts ??= await post(channel, to.thread, main, marker);
        await sendParts(channel, to.thread ?? ts, parts, { marker: partsMarker, isResend });
        return ts;
      });
    },
    async amend(at, sentId, message, marker): Promise<void> {
      const channel = await open(at.channel);
      await inEitherLayout(message, marker, async ({ main, parts }, partsMarker) => {
        await update(channel, sentId, main, marker);
        await sendParts(channel, at.thread ?? sentId, parts, { marker: partsMarker, isResend: true });
      });
    },
  };
}
