import { z } from "zod";
import { DAY_MS } from "../base/clock.ts";
import { idFor } from "../base/json.ts";
import { causeOf } from "../base/log.ts";
import { Audience, type Block, type Message, notice, Person } from "../base/task.ts";
import { plural } from "../base/text.ts";
import { type Members, type Requester, type Visibility, visibilityFrom, visibilityOf } from "../library/scope.ts";
import { waitingFor } from "../library/waiting.ts";
import type { Tables } from "../store/store.ts";
import type { Workplace } from "../work/workplace.ts";
import { lessonLine, rulebook } from "./rulebook.ts";

const MARK = "digests";
const WEEK_MS = 7 * DAY_MS;
const A_MONDAY_MORNING = Date.parse("2024-01-01T09:00:00Z");
const LOOK_EVERY_MS = 15 * 60_000;
const MOST_LESSONS = 20;

export const DIGEST_TIME = "Mondays at 09:00 UTC";

/** By channel, or by person for a DM. `through` is the Monday of the last digest. */
const Readers = z.record(z.string(), z.object({ audience: Audience, through: z.string() }));
type Readers = z.infer<typeof Readers>;
type Reader = Readers[string];

function lastMonday(now: Date): string {
  const weeks = Math.floor((now.getTime() - A_MONDAY_MORNING) / WEEK_MS);
  return new Date(A_MONDAY_MORNING + weeks * WEEK_MS).toISOString();
}

const readersIn = async ({ marks }: Tables): Promise<Readers> => Readers.parse((await marks.get(MARK)) ?? {});

/** A DM and App Home are the same reader. */
const channelOf = ({ person, place, audience }: Requester): string =>
  audience === `person:${person.id}` ? person.id : place.channel;

export async function hasDigest(store: Tables, personId: string): Promise<boolean> {
  return Object.hasOwn(await readersIn(store), personId);
}

/** Resolves to a receipt. */
export async function switchDigest({ store, clock }: Workplace, at: Requester, isOn: boolean): Promise<string> {
  const channel = channelOf(at);
  await store.marks.add(MARK, {});
  await store.marks.update(MARK, (mark) => {
    const { [channel]: known, ...others } = Readers.parse(mark);
    return isOn ? { ...others, [channel]: known ?? { audience: at.audience, through: lastMonday(clock()) } } : others;
  });
  const where = channel === at.person.id ? "by DM" : "in this channel";
  return isOn
    ? `The weekly digest is on. It comes ${where}, ${DIGEST_TIME}, unless nothing was learned.`
    : `The weekly digest ${where} is off.`;
}

async function digestFor(
  store: Tables,
  visibility: Visibility,
  from: string,
  until: string,
): Promise<Message | undefined> {
  const lessons = await rulebook(store, visibility, { since: from, until });
  if (lessons.length === 0) return undefined;
  const open = visibility.methods.flatMap(({ openChecks }) => openChecks);
  const waiting = await waitingFor(store, visibility);
  const counts: [number, string, string][] = [
    [lessons.length - MOST_LESSONS, "more lesson", "in the console"],
    [open.length, "correction", "that no revision passes yet"],
    [waiting.length, "decision", "for you in App Home"],
  ];
  const blocks: Block[] = [
    { kind: "text", text: `What I learned since ${from.slice(0, 10)}`, isStrong: true },
    { kind: "list", items: lessons.slice(0, MOST_LESSONS).map(lessonLine) },
    ...counts
      .filter(([count]) => count > 0)
      .map(([count, noun, rest]): Block => ({ kind: "text", text: `${plural(count, noun)} ${rest}.` })),
    { kind: "footnote", text: "Say “digest off” to me here to stop these." },
  ];
  return notice(blocks);
}

/** A channel's digest is for all its members, so it holds only what one who is in no group and owns nothing may see. */
async function visibilityAt(
  knack: Workplace,
  members: Members,
  channel: string,
  reader: Reader,
): Promise<Visibility | undefined> {
  const { audience } = reader;
  if (audience === `person:${channel}`) {
    const person = await members.person(channel);
    return person && visibilityOf(knack, members, person);
  }
  const person = Person.parse({ id: "anyone", name: "Anyone" });
  return visibilityFrom(knack, person, [{ person, place: { surface: "slack", channel, thread: null }, audience }]);
}

async function sendDigest(knack: Workplace, members: Members, channel: string, reader: Reader): Promise<void> {
  const { store, outbox, clock } = knack;
  const monday = lastMonday(clock());
  if (reader.through >= monday) return;
  const visibility = await visibilityAt(knack, members, channel, reader);
  const message = visibility && (await digestFor(store, visibility, reader.through, monday));
  // The marker names the last digest, so another process, or a restart in a later week, cannot send these lessons again.
  const marker = idFor("digest", channel, reader.through);
  if (message) await outbox.post(marker, { surface: "slack", channel, thread: null }, message);
  await store.marks.update(MARK, (mark) => {
    const readers = Readers.parse(mark);
    return Object.hasOwn(readers, channel) ? { ...readers, [channel]: { ...reader, through: monday } } : undefined;
  });
}

export async function sendDigests(knack: Workplace, members: Members): Promise<void> {
  for (const [channel, reader] of Object.entries(await readersIn(knack.store))) {
    await sendDigest(knack, members, channel, reader).catch((error: unknown) =>
      knack.log.warn({ channel, cause: causeOf(error) }, "a digest is kept for later"),
    );
  }
}

export function scheduleDigests(knack: Workplace, members: Members): void {
  knack.store.queue.every("digests", LOOK_EVERY_MS, () => sendDigests(knack, members));
}
