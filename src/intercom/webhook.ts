import { createHmac, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { z } from "zod";
import { MOST_BODY_BYTES, type Route } from "../base/http.ts";
import { causeOf, type Log } from "../base/log.ts";
import { ConversationId, Id } from "../tools/intercom/records.ts";

/** A payload's shape follows the version in the Developer Hub, so only ids are taken from it and the rest is fetched. */
export const NoteEvent = z.object({ appId: z.string(), conversationId: ConversationId, partId: z.string() });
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
  const hex = /^sha1=([0-9a-f]{40})$/i.exec(String(header))?.[1];
  const expected = createHmac("sha1", clientSecret).update(body).digest();
  return hex !== undefined && timingSafeEqual(Buffer.from(hex, "hex"), expected);
}

/** Calls nothing but `store` before it answers. Never answers 410 or 429, on which Intercom stops sending. */
export function webhookRoute(clientSecret: string, store: (event: NoteEvent) => Promise<unknown>, log: Log): Route {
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
