import { z } from "zod";
import { isOutage, isRevoked, isWorthRetrying, KnackError, withBackoff } from "../base/errors.ts";
import { causeOf, type Log } from "../base/log.ts";
import { type Audience, type Message, notice, type Place, TEAM } from "../base/task.ts";
import type { Arrival, Inbox } from "../inbox/types.ts";
import type { Attempt, JobKind, Queue } from "../store/queue.ts";
import { isDm, type Slack } from "../tools/slack/client.ts";
import type { SlackDirectory } from "./directory.ts";
import { isLayoutRefused, type Post, toTextPosts, toWholePosts } from "./posts.ts";

export interface Reception {
  slack: Slack;
  directory: SlackDirectory;
  inbox: Inbox;
  queue: Queue;
  log: Log;
}

/** Who did something and where, as Slack delivered it. */
export const Origin = z.object({
  key: z.string(),
  user: z.string(),
  /** In App Home, which has no channel, this is the user's id. */
  channel: z.string(),
  thread: z.string().nullable(),
  /** False for a message that only starts a thread. */
  isInThread: z.boolean(),
  // What the event itself gave away. It is fresher than a cached look-up, but often missing.
  isOutsider: z.boolean().optional(),
  isShared: z.boolean().optional(),
  isPrivate: z.boolean().optional(),
});
export type Origin = z.infer<typeof Origin>;

/** A job for something that a person did in Slack. */
export function slackJob<Payload extends { origin: Origin }>(
  name: string,
  payload: z.ZodType<Payload>,
): JobKind<Payload> {
  return { name, lane: "work", payload, placeOf: ({ origin }) => placeOf(origin) };
}

export function placeOf({ channel, thread }: Origin): Place {
  return { surface: "slack", channel, thread };
}

/** Throws a "refused" `KnackError` for whoever may not see customer data, and wherever such a person could read it. */
export async function admit({ slack, directory }: Reception, origin: Origin): Promise<Arrival> {
  const { key, user, channel } = origin;
  const isAlone = isDm(channel) || channel === user;
  const [from, room] = await withBackoff(() =>
    Promise.all([directory.person(user), isAlone ? undefined : slack.channel(channel)]),
  );
  if (from === undefined || origin.isOutsider)
    throw new KnackError("refused", "I work only for full members of this workspace.");
  if (origin.isShared || room?.isShared) {
    const reason = "This conversation is shared with another organisation, so I keep customer data out of it.";
    throw new KnackError("refused", `${reason} Ask me in an internal channel or a DM.`);
  }
  let audience: Audience = TEAM;
  if (isAlone) audience = `person:${user}`;
  else if (origin.isPrivate || room?.isPrivate) audience = `channel:${channel}`;
  return { key, from, place: placeOf(origin), audience };
}

/** Shows a message to one person. */
export async function whisper(slack: Slack, to: Origin, message: Message): Promise<void> {
  const channel = await slack.conversation(to.channel);
  // Slack shows an ephemeral reply only in a thread that already has replies.
  const thread_ts = (to.isInThread && to.thread) || undefined;
  async function show(posts: Post[]): Promise<void> {
    for (const { text, blocks } of posts) {
      const content = { text, ...(blocks.length > 0 && { blocks }), parse: "none" as const };
      await withBackoff(() =>
        slack.call("reply in Slack", z.unknown(), (web) =>
          web.chat.postEphemeral({ channel, user: to.user, thread_ts, ...content }),
        ),
      );
    }
  }
  await show(toWholePosts(message)).catch((error: unknown) => {
    if (!isLayoutRefused(error)) throw error;
    const { main, parts } = toTextPosts(message);
    return show(parts.length > 0 ? parts : [main]);
  });
}

export function explain(error: unknown): string {
  return error instanceof KnackError ? error.message : "Something went wrong on my side. Please try again.";
}

export function isTurnedAway(error: unknown): boolean {
  return error instanceof KnackError && error.fault === "refused";
}

/** Rethrows what the queue should try again. Otherwise it tells the person, so that nobody waits in silence. */
export async function giveUpOrRetry(
  { slack, log }: Reception,
  origin: Origin,
  error: unknown,
  { isLast }: Pick<Attempt, "isLast">,
): Promise<void> {
  const mayPass = isWorthRetrying(error);
  if (mayPass && !isLast) throw error;
  if (!isTurnedAway(error)) log.error({ key: origin.key, cause: causeOf(error) }, "a Slack request failed");
  await whisper(slack, origin, notice(explain(error))).catch((failure: unknown) => {
    log.warn({ key: origin.key, cause: causeOf(failure) }, "a person could not be told why");
    // Slack is down or refuses the token, so the queue keeps the request until that is over.
    if (isRevoked(failure) || (mayPass && isOutage(failure))) throw failure;
  });
}
