import { createHmac } from "node:crypto";
import type { IncomingMessage } from "node:http";
import pLimit from "p-limit";
import { z } from "zod";
import type { Clock } from "../base/clock.ts";
import { ServiceError, withBackoff } from "../base/errors.ts";
import { isSameSecret, MOST_BODY_BYTES, type Route } from "../base/http.ts";
import type { Json } from "../base/json.ts";
import { causeOf, type Log } from "../base/log.ts";
import { Person, type Place, TEAM } from "../base/task.ts";
import type { Inbox } from "../inbox/types.ts";
import type { Attempt, JobKind, Queue } from "../store/queue.ts";
import type { Table } from "../store/table.ts";
import { ifNotPermitted } from "../tools/intercom/errors.ts";
import type { Intercom } from "../tools/intercom/index.ts";
import { ConversationId, Id } from "../tools/intercom/records.ts";
import { notesForKnack, TeammateNote } from "./hand-offs.ts";

/** A payload's shape follows the version in the Developer Hub, so only ids are taken from it and the rest is fetched. */
const NoteEvent = z.object({ appId: z.string(), conversationId: ConversationId, partId: z.string() });
export type NoteEvent = z.infer<typeof NoteEvent>;

const Envelope = z.object({ topic: z.string(), app_id: z.string().nullish(), data: z.object({ item: z.unknown() }) });
const Ref = z.object({ id: Id });
const ITEMS = new Map<string, z.ZodType<object>>([
  [
    "conversation.admin.noted",
    Ref.extend({ conversation_parts: z.object({ conversation_parts: z.array(Ref) }) }).transform((item) => ({
      conversationId: item.id,
      partId: item.conversation_parts.conversation_parts.at(-1)?.id,
    })),
  ],
  [
    "ticket.note.created",
    z
      .object({ ticket: Ref, ticket_part: Ref })
      .transform((item) => ({ conversationId: item.ticket.id, partId: item.ticket_part.id })),
  ],
]);

/** Undefined for a ping or another topic. Throws for a body that cannot be read. */
function readEvent(body: Buffer): NoteEvent | undefined {
  const { topic, app_id, data } = Envelope.parse(JSON.parse(body.toString()));
  const item = ITEMS.get(topic)?.parse(data.item);
  return item && NoteEvent.parse({ ...item, appId: app_id });
}

/** Undefined for one that is too large. A chunked body declares no size that the server could have checked. */
async function readBody(request: IncomingMessage): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size <= MOST_BODY_BYTES) chunks.push(chunk);
  }
  return size <= MOST_BODY_BYTES ? Buffer.concat(chunks) : undefined;
}

function isSigned(body: Buffer, header: unknown, clientSecret: string): boolean {
  const expected = createHmac("sha1", clientSecret).update(body).digest("hex");
  return isSameSecret(String(header).toLowerCase(), `sha1=${expected}`);
}

/** Calls nothing but `store` before it answers. Never answers 410 or 429, on which Intercom stops sending. */
function webhookRoute(clientSecret: string, store: (event: NoteEvent) => Promise<unknown>, log: Log): Route {
  async function statusFor(request: IncomingMessage): Promise<number> {
    if (request.method === "HEAD") return 200;
    const body = await readBody(request);
    if (!body) return 413;
    if (!isSigned(body, request.headers["x-hub-signature"], clientSecret)) {
      log.warn("refused an Intercom webhook with a wrong signature; check INTERCOM_CLIENT_SECRET");
      return 401;
    }
    let event: NoteEvent | undefined;
    try {
      event = readEvent(body);
    } catch {
      log.warn("could not read a signed Intercom webhook; polling will find its note");
      return 400;
    }
    if (event) await store(event);
    return 200;
  }

  return {
    path: "/intercom/webhook",
    methods: ["POST", "HEAD"],
    async handle(request, response): Promise<void> {
      const status = await statusFor(request).catch((error: unknown) => {
        log.error({ cause: causeOf(error) }, "could not store an Intercom webhook");
        return 500;
      });
      response.writeHead(status).end();
    },
  };
}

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
