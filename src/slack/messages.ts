import type { App } from "@slack/bolt";
import { z } from "zod";
import { causeOf } from "../base/log.ts";
import { type Backoff, withBackoff } from "../base/retry.ts";
import { type EarlierMessage, placeKey } from "../base/task.ts";
import type { JobKind } from "../store/queue.ts";
import { type Identity, isDm } from "../tools/slack/client.ts";
import { isOwn, readRemarks, type Remark } from "../tools/slack/history.ts";
import { isFromPerson, markupWithin, mentionedUsers, SlackMessage, toPlainText } from "../tools/slack/markup.ts";
import { admit, giveUpOrRetry, isTurnedAway, Origin, placeOf, type Reception } from "./reception.ts";
import type { WorkingSign } from "./working.ts";

const Envelope = z.object({
  is_ext_shared_channel: z.boolean().optional(),
  event: SlackMessage.extend({
    type: z.string(),
    user: z.string(),
    channel: z.string(),
    channel_type: z.string().optional(),
    user_team: z.string().optional(),
  }),
});

const Said = z.object({
  origin: Origin,
  ts: z.string(),
  markup: z.string(),
  forwarded: z.string(),
  isAddressed: z.boolean(),
});
type Said = z.infer<typeof Said>;

const MESSAGE_JOB: JobKind<Said> = { name: "slack.message", lane: "work", payload: Said };
const BRIEFLY: Backoff = { retries: 2, firstDelayMs: 100, longestWaitMs: 2000 };

/** Edits and deletions name no user at the top, and so end here. An edit that adds a mention comes as a mention. */
function readEvent(body: unknown, self: Identity): Said | undefined {
  const envelope = Envelope.safeParse(body).data;
  if (!envelope || !isFromPerson(envelope.event) || isOwn(envelope.event, self)) return undefined;
  const { type, user, user_team, channel, channel_type, ts, thread_ts = ts, text, attachments } = envelope.event;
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
  return { origin, ts, markup: text, forwarded: markupWithin(attachments), isAddressed };
}

export function listenForMessages(app: App, reception: Reception, self: Identity, sign: WorkingSign): void {
  const { slack, directory, inbox, queue, log } = reception;
  const ownMention = new RegExp(`[ \u00a0]*<@${self.user_id}(?:\\|[^<>]*)?>[,:]?`, "g");

  async function toText(markup: string): Promise<string> {
    const rest = markup.replaceAll(ownMention, "");
    const people = await Promise.all(mentionedUsers(rest).map((id) => directory.person(id)));
    return toPlainText(rest, new Map(people.flatMap((person) => (person ? [[person.id, person.name]] : []))));
  }

  async function toEarlier({ author, markup }: Remark): Promise<EarlierMessage> {
    const [person, text] = await Promise.all([author === null ? undefined : directory.person(author), toText(markup)]);
    return { from: person ? "teammate" : "customer", text };
  }

  /** A thread that cannot be read costs the context, not the task: Knack then asks for what it lacks. */
  async function readEarlier({ origin, ts, forwarded }: Said): Promise<EarlierMessage[]> {
    const { key, channel, thread, isInThread } = origin;
    const remarks: Remark[] = [];
    try {
      if (isInThread && thread !== null)
        remarks.push(...(await withBackoff(() => readRemarks(slack, { channel, thread, before: ts }), BRIEFLY)));
    } catch (error) {
      log.warn({ key, cause: causeOf(error) }, "going on without the thread's earlier messages");
    }
    if (forwarded !== "") remarks.push({ author: null, markup: forwarded });
    return (await Promise.all(remarks.map(toEarlier))).filter(({ text }) => text !== "");
  }

  async function pass(said: Said): Promise<void> {
    const { origin, markup, isAddressed } = said;
    const [arrival, text, earlier] = await Promise.all([admit(reception, origin), toText(markup), readEarlier(said)]);
    const mentionsOthers = mentionedUsers(markup).some((id) => id !== self.user_id) || markup.includes("<!subteam^");
    await inbox.hear({ ...arrival, text, isAddressed, mentionsOthers, earlier });
  }

  app.event(/^(app_mention|message)$/, async ({ body }) => {
    const said = readEvent(body, self);
    if (said === undefined) return;
    const { origin, ts, isAddressed } = said;
    // A plain reply that is edited into a mention is looked at again. The inbox gets the same key both times.
    const key = isAddressed ? origin.key : `${origin.key}:plain`;
    const isNew = await queue.add(MESSAGE_JOB, said, { key, group: placeKey(placeOf(origin)) });
    if (isNew && isAddressed) sign.show(origin.channel, ts);
  });

  queue.handle(MESSAGE_JOB, async (said, attempt) => {
    const { origin, ts, isAddressed } = said;
    // Decided here, in the thread's order, since a quick reply can arrive before the task is on record.
    if (!isAddressed && !(await inbox.knowsThread(placeOf(origin)))) return;
    try {
      await pass(said);
    } catch (error) {
      if (isAddressed || !isTurnedAway(error)) await giveUpOrRetry(reception, origin, error, attempt);
    }
    if (isAddressed) sign.clear(origin.channel, ts);
  });
}
