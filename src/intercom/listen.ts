import type { Clock } from "../base/clock.ts";
import { ServiceError } from "../base/errors.ts";
import type { Route } from "../base/http.ts";
import type { Json } from "../base/json.ts";
import { causeOf, type Log } from "../base/log.ts";
import { Person, type Place, TEAM } from "../base/task.ts";
import type { Inbox } from "../inbox/types.ts";
import type { Attempt, JobKind, Queue } from "../store/queue.ts";
import type { Table } from "../store/table.ts";
import type { Intercom } from "../tools/intercom/index.ts";
import { notesForKnack, TeammateNote } from "./hand-offs.ts";
import { createPoller, horizonOf } from "./poller.ts";
import { NoteEvent, webhookRoute } from "./webhook.ts";

export interface ListenOptions {
  intercom: Intercom;
  inbox: Pick<Inbox, "hear" | "knowsThread">;
  queue: Queue;
  marks: Table<Json>;
  /** Without it there is no webhook, and polling finds every hand-off. */
  clientSecret?: string | undefined;
  log: Log;
  clock: Clock;
  /** The Slack member who has this address. */
  findTeammate(email: string): Promise<Person | undefined>;
}

export interface IntercomListener {
  route: Route | undefined;
  /** Looks for hand-offs now, as the schedule does. */
  poll(): Promise<void>;
}

const EVENT: JobKind<NoteEvent> = { name: "intercom.event", lane: "work", payload: NoteEvent };
const NOTE: JobKind<TeammateNote> = { name: "intercom.note", lane: "work", payload: TeammateNote };
const POLL_BESIDE_WEBHOOK_MS = 60_000;
const POLL_ALONE_MS = 15_000;

async function personOf(options: ListenOptions, { author }: TeammateNote, { isLast }: Attempt): Promise<Person> {
  // Going on without a look-up can only narrow what the teammate may do, and losing their note is worse.
  const goWithout = (error: unknown): undefined => {
    if (!isLast && !(error instanceof ServiceError && !error.isTransient)) throw error;
    options.log.warn({ admin: author.id, cause: causeOf(error) }, "could not look up an Intercom teammate");
    return undefined;
  };
  const admin = (await options.intercom.listAdmins().catch(goWithout))?.find(({ id }) => id === author.id);
  const email = (admin?.email ?? author.email)?.toLowerCase();
  const member = email ? await options.findTeammate(email).catch(goWithout) : undefined;
  const name = admin?.name ?? author.name ?? "A teammate";
  return Person.parse({ id: `intercom:${author.id}`, name, email, ...member, intercomTeams: admin?.team_ids });
}

/**
 * A webhook and a poll both only say that a conversation has moved. Its notes are then queued in the conversation's
 * own order and under their own ids, so that each is heard once and in turn, however the news of it arrived.
 */
export function listenToIntercom(options: ListenOptions): IntercomListener {
  const { intercom, inbox, queue, clientSecret, log } = options;

  async function queueNotes(conversationId: string, announcedPartId?: string): Promise<void> {
    const [identity, conversation, horizon] = await Promise.all([
      intercom.identify(),
      intercom.getConversation(conversationId),
      horizonOf(options),
    ]);
    if (!conversation) return;
    if (announcedPartId && !conversation.parts.some(({ id }) => id === announcedPartId))
      throw new ServiceError(`Intercom does not show the note ${announcedPartId} yet.`, { isTransient: true });
    const notes = notesForKnack(
      conversation,
      identity,
      (part) => part.created_at >= horizon || part.id === announcedPartId,
    );
    for (const note of notes) await queue.add(NOTE, note, { key: note.partId, group: `intercom:${conversationId}` });
  }

  queue.handle(EVENT, async ({ appId, conversationId, partId }) => {
    // An app's subscriptions cover every workspace that it is installed in.
    if (appId === (await intercom.identify()).appId) await queueNotes(conversationId, partId);
    else log.info({ appId }, "ignored a webhook from another Intercom workspace");
  });

  queue.handle(NOTE, async (note, attempt) => {
    const { conversationId, partId, text, isAddressed, mentionsOthers, earlier, link } = note;
    const place: Place = { surface: "intercom", channel: conversationId, thread: conversationId };
    if (!isAddressed && !(await inbox.knowsThread(place))) return;
    const arrival = { key: `intercom:${partId}`, from: await personOf(options, note, attempt), place, audience: TEAM };
    await inbox.hear({ ...arrival, text, isAddressed, mentionsOthers, earlier, links: [link] });
  });

  const poll = createPoller(options, queueNotes);
  queue.every("intercom.poll", clientSecret ? POLL_BESIDE_WEBHOOK_MS : POLL_ALONE_MS, poll);

  const store = (event: NoteEvent): Promise<boolean> =>
    queue.add(EVENT, event, { key: `${event.appId}/${event.partId}` });
  return { route: clientSecret ? webhookRoute(clientSecret, store, log) : undefined, poll };
}
