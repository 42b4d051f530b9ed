import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import type { App } from "@slack/bolt";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import { isRevoked, type Backoff, withBackoff } from "../base/errors.ts";
import { idFor } from "../base/json.ts";
import { causeOf, type Log } from "../base/log.ts";
import { notice, type EarlierMessage, Place, placeKey } from "../base/task.ts";
import type { JobKind } from "../store/queue.ts";
import { type Identity, isDm, type Slack } from "../tools/slack/client.ts";
import { isOwn, readRemarks, type Remark } from "../tools/slack/index.ts";
import {
  isSpoken,
  relayedIn,
  tablesIn,
  mentionedUsers,
  SlackMessage,
  toPlainText,
  withoutMentionsOf,
} from "../tools/slack/markup.ts";
import { admit, giveUpOrRetry, isTurnedAway, Origin, placeOf, type Reception, slackJob } from "./reception.ts";
import { createSlackSurface } from "./surface.ts";

const Envelope = z.object({
  is_ext_shared_channel: z.boolean().optional(),
  event: SlackMessage.extend({
    type: z.string(),
    channel: z.string(),
    channel_type: z.string().optional(),
    user_team: z.string().optional(),
  }),
});

const Incoming = z.object({
  origin: Origin,
  ts: z.string(),
  markup: z.string(),
  forwarded: z.string(),
  /** Tables, which are the writer's own words but no part of what they ask. */
  pasted: z.string().optional(),
  isAddressed: z.boolean(),
  /** Posted through the API: by an app, by a workflow, or by a person with a token of their own. */
  isThroughApp: z.boolean().optional(),
});
type Incoming = z.infer<typeof Incoming>;

const MESSAGE_JOB: JobKind<Incoming> = slackJob("slack.message", Incoming);
const HINT_JOB: JobKind<Place> = { name: "slack.hint", lane: "work", payload: Place };
const HINT =
  "I take requests only from people, not from apps or workflows. Mention me in this thread, and I will read it.";
/** The author of a workflow's message. */
const NOBODY = "";
const BRIEFLY: Backoff = { retries: 2, firstDelayMs: 100, longestWaitMs: 2000 };

/** Edits and deletions end here. An edit that adds a mention comes as a mention. */
function readEvent(body: unknown, self: Identity): Incoming | undefined {
  const envelope = Envelope.safeParse(body).data;
  if (!envelope || !isSpoken(envelope.event) || isOwn(envelope.event, self)) return undefined;
  const { type, user_team, channel, channel_type, ts, thread_ts = ts, text } = envelope.event;
  const { user = NOBODY, bot_id } = envelope.event;
  const isAddressed = type === "app_mention" || isDm(channel) || mentionedUsers(text).includes(self.user_id);
  const isInThread = thread_ts !== ts;
  if (!isAddressed && !isInThread) return undefined;
  const origin: Origin = {
    key: `slack:${channel}:${ts}`,
    user,
    channel,
    thread: thread_ts,
    isInThread,
    // On Enterprise Grid a member's own team can be a sister workspace, so there the directory alone decides.
    isOutsider: user_team !== undefined && user_team !== self.team_id && !self.enterprise_id,
    isShared: envelope.is_ext_shared_channel,
    isPrivate: channel_type === "group" || channel_type === "mpim",
  };
  const isThroughApp = Boolean(bot_id) || user === NOBODY;
  return {
    origin,
    ts,
    markup: text,
    forwarded: relayedIn(envelope.event),
    pasted: tablesIn(envelope.event),
    isAddressed,
    isThroughApp,
  };
}

export function listenForMessages(app: App, reception: Reception, self: Identity, reaction: WorkingReaction): void {
  const { slack, directory, inbox, queue, log } = reception;

  async function toText(markup: string): Promise<string> {
    const rest = withoutMentionsOf(self.user_id, markup);
    const people = await Promise.all(mentionedUsers(rest).map((id) => directory.person(id)));
    return toPlainText(rest, new Map(people.flatMap((person) => (person ? [[person.id, person.name]] : []))));
  }

  async function toEarlier({ author, markup, appLinks = [], skippedBefore }: Remark): Promise<EarlierMessage> {
    const [person, text] = await Promise.all([author === null ? undefined : directory.person(author), toText(markup)]);
    return { from: person ? "teammate" : "customer", text, skippedBefore, ...(appLinks.length > 0 && { appLinks }) };
  }

  /** A thread that cannot be read costs the context, not the task: Knack then asks for what it lacks. */
  async function readEarlier({ origin, ts, forwarded, pasted }: Incoming): Promise<EarlierMessage[]> {
    const { key, channel, thread, isInThread } = origin;
    const remarks: Remark[] = [];
    try {
      if (isInThread && thread !== null)
        remarks.push(...(await withBackoff(() => readRemarks(slack, { channel, thread, before: ts }), BRIEFLY)));
    } catch (error) {
      if (isRevoked(error)) throw error;
      log.warn({ key, cause: causeOf(error) }, "going on without the thread's earlier messages");
    }
    if (pasted) remarks.push({ author: origin.user, markup: pasted });
    if (forwarded !== "") remarks.push({ author: null, markup: forwarded });
    return (await Promise.all(remarks.map(toEarlier))).filter(
      ({ text, skippedBefore }) => text !== "" || skippedBefore,
    );
  }

  async function pass(incoming: Incoming): Promise<void> {
    const { origin, markup, isAddressed } = incoming;
    const [arrival, text, earlier] = await Promise.all([
      admit(reception, origin),
      toText(markup),
      readEarlier(incoming),
    ]);
    const mentionsOthers = mentionedUsers(markup).some((id) => id !== self.user_id) || markup.includes("<!subteam^");
    await inbox.hear({ ...arrival, text, isAddressed, mentionsOthers, earlier });
  }

  app.event(/^(app_mention|message)$/, async ({ body }) => {
    const incoming = readEvent(body, self);
    if (incoming === undefined) return;
    const { origin, ts, isAddressed } = incoming;
    // A plain reply that is edited into a mention is looked at again. The inbox gets the same key both times.
    const key = isAddressed ? origin.key : `${origin.key}:plain`;
    const isNew = await queue.add(MESSAGE_JOB, incoming, { key, group: placeKey(placeOf(origin)) });
    if (isNew && isAddressed && !incoming.isThroughApp) reaction.show(origin.channel, ts);
  });

  queue.handle(MESSAGE_JOB, async (incoming, attempt) => {
    const { origin, ts, isAddressed } = incoming;
    // Decided here, in the thread's order, since a quick reply can arrive before the task is on record.
    if (!isAddressed && !(await inbox.knowsThread(placeOf(origin)))) return;
    if (incoming.isThroughApp && (origin.user === NOBODY || !(await directory.person(origin.user)))) {
      // Once in a thread, so that an app which answers every message cannot keep it going.
      const place = placeOf(origin);
      if (isAddressed && !origin.isShared) await queue.add(HINT_JOB, place, { key: placeKey(place) });
      return;
    }
    try {
      await pass(incoming);
    } catch (error) {
      if (isAddressed || !isTurnedAway(error)) await giveUpOrRetry(reception, origin, error, attempt);
    }
    if (isAddressed && !incoming.isThroughApp) reaction.clear(origin.channel, ts);
  });

  queue.handle(HINT_JOB, async (place, attempt) => {
    const delivery = { marker: idFor("hint", placeKey(place)), isResend: attempt.number > 1 };
    await createSlackSurface(slack).send(place, notice(HINT), delivery);
  });
}

/** The 👀 on a request. Nothing waits for it, and nothing fails for want of it. */
export interface WorkingReaction {
  show(channel: string, timestamp: string): void;
  clear(channel: string, timestamp: string): void;
  /** Gives the last reactions a moment to come down. */
  stop(): Promise<void>;
}

// Few at a time, so that in a burst they take nothing from acknowledgements and answers.
const MOST_AT_ONCE = 4;
const STOP_GRACE_MS = 2000;

export function createWorkingReaction(slack: Slack, log: Log): WorkingReaction {
  const limit = pLimit(MOST_AT_ONCE);
  const reactions = new LRUCache<string, { shown?: Promise<void> }>({ max: 10_000 });
  const pending = new Set<Promise<void>>();

  async function react(verb: "add" | "remove", channel: string, timestamp: string): Promise<void> {
    await slack
      .call(`${verb} a reaction`, z.unknown(), (web) => web.reactions[verb]({ channel, timestamp, name: "eyes" }))
      .catch((error: unknown) => log.debug({ cause: causeOf(error) }, "the working reaction failed"));
  }

  function inBackground(work: () => Promise<void>): void {
    const task = limit(work).finally(() => pending.delete(task));
    pending.add(task);
  }

  return {
    show(channel, timestamp): void {
      reactions.set(`${channel}:${timestamp}`, {});
      inBackground(async () => {
        const reaction = reactions.get(`${channel}:${timestamp}`);
        if (reaction) await (reaction.shown = react("add", channel, timestamp));
      });
    },
    clear(channel, timestamp): void {
      // A reaction that is unknown here may have been put up by another process.
      const reaction = reactions.get(`${channel}:${timestamp}`);
      reactions.delete(`${channel}:${timestamp}`);
      if (reaction && !reaction.shown) return;
      inBackground(async () => {
        await reaction?.shown;
        await react("remove", channel, timestamp);
      });
    },
    async stop(): Promise<void> {
      await Promise.race([Promise.all(pending), sleep(STOP_GRACE_MS, undefined, { ref: false })]);
      limit.clearQueue();
    },
  };
}
