import { z } from "zod";
import type { Clock } from "../base/clock.ts";
import { ServiceError } from "../base/errors.ts";
import type { Route } from "../base/http.ts";
import type { Json } from "../base/json.ts";
import { causeOf, type Log } from "../base/log.ts";
import { withBackoff } from "../base/retry.ts";
import { Person, type Place, TEAM } from "../base/task.ts";
import type { Inbox } from "../inbox/types.ts";
import type { Attempt, JobKind, Queue } from "../store/queue.ts";
import type { Table } from "../store/table.ts";
import { ifNotPermitted } from "../tools/intercom/errors.ts";
import type { Intercom } from "../tools/intercom/index.ts";
import { notesForKnack, TeammateNote } from "./hand-offs.ts";
import { NoteEvent, webhookRoute } from "./webhook.ts";
import pLimit from "p-limit";

const STARTED = "intercom.startedAt";
const POLLED = "intercom.polledAt";
const OLDEST_HAND_OFF_S = 7 * 24 * 3600;
/** Intercom's search index lags, and its clock is not ours. */
const OVERLAP_S = 300;
/** Times are whole seconds, so a conversation that has only just moved can move again under the same time. */
const SETTLED_S = 10;
const READS_AT_ONCE = 4;

const secondsOf = (clock: Clock): number => Math.floor(clock().getTime() / 1000);

/** The time from which notes count: a new install answers no old mentions, and a week-old question has gone stale. */
async function oldestNoteTime({ marks, clock }: ListenOptions): Promise<number> {
  const now = secondsOf(clock);
  await marks.add(STARTED, now);
  return Math.max(z.number().parse(await marks.require(STARTED)), now - OLDEST_HAND_OFF_S);
}

/** Each call reads the conversations that have moved. The cursor advances only when every one of them was read. */
function createPoller(options: ListenOptions, read: (conversationId: string) => Promise<void>): () => Promise<void> {
  const { intercom, marks, clock, log } = options;
  let alreadyRead = new Set<string>();
  let hasWarned = false;
  // A team without tickets need not grant their permission.
  const goWithoutTickets = ifNotPermitted(({ message }) => {
    if (!hasWarned) log.warn({ cause: message }, "hand-offs in tickets will not be found");
    hasWarned = true;
    return [];
  });

  return async () => {
    const now = secondsOf(clock);
    const polledAt = z.number().safeParse(await marks.get(POLLED)).data ?? 0;
    const since = Math.max(polledAt, await oldestNoteTime(options)) - OVERLAP_S;
    const query = { field: "updated_at", operator: ">", value: since } as const;
    const found = await Promise.all([
      withBackoff(() => intercom.searchConversations(query, Infinity)),
      withBackoff(() => intercom.searchTickets(query, Infinity)).catch(goWithoutTickets),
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

const placeOf = ({ conversationId }: TeammateNote): Place => ({
  surface: "intercom",
  channel: conversationId,
  thread: conversationId,
});

const EVENT: JobKind<NoteEvent> = { name: "intercom.event", lane: "work", payload: NoteEvent };
const NOTE: JobKind<TeammateNote> = { name: "intercom.note", lane: "work", payload: TeammateNote, placeOf };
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
    const [identity, conversation, oldest] = await Promise.all([
      intercom.identify(),
      intercom.getConversation(conversationId),
      oldestNoteTime(options),
    ]);
    if (!conversation) return;
    if (announcedPartId && !conversation.parts.some(({ id }) => id === announcedPartId))
      throw new ServiceError(`Intercom does not show the note ${announcedPartId} yet.`, { isTransient: true });
    const notes = notesForKnack(
      conversation,
      identity,
      (part) => part.created_at >= oldest || part.id === announcedPartId,
    );
    for (const note of notes) await queue.add(NOTE, note, { key: note.partId, group: `intercom:${conversationId}` });
  }

  queue.handle(EVENT, async ({ appId, conversationId, partId }) => {
    // An app's subscriptions cover every workspace that it is installed in.
    if (appId === (await intercom.identify()).appId) await queueNotes(conversationId, partId);
    else log.info({ appId }, "ignored a webhook from another Intercom workspace");
  });

  queue.handle(NOTE, async (note, attempt) => {
    const { partId, text, isAddressed, mentionsOthers, earlier, link } = note;
    const place = placeOf(note);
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
