// Sends the loop's messages to threads and owners, and keeps their buttons up to date.
import { idFor } from "../base/json.ts";
import { type Block, type Message, type Audience, isSlackId, type Place } from "../base/task.ts";
import { namedOwners } from "../library/scope.ts";
import { Buttons, buttonsMark, keepButtons, whySpent } from "../library/waiting.ts";
import type { Method, Verdict } from "../store/library-records.ts";
import type { Tables } from "../store/store.ts";
import type { Workplace } from "../work/workplace.ts";

/** The message without the buttons that have been used or are out of date, and with the reason in their place. */
async function withButtonsAsOfNow(store: Tables, message: Message): Promise<Message> {
  const reasons = await Promise.all(message.actions.map((action) => whySpent(store, action)));
  const footnotes = [...new Set(reasons)].flatMap((text): Block[] => (text ? [{ kind: "footnote", text }] : []));
  return {
    ...message,
    blocks: [...message.blocks, ...footnotes],
    actions: message.actions.filter((_, at) => !reasons[at]),
  };
}

export async function tell(
  { store, outbox }: Workplace,
  marker: string,
  place: Place,
  message: Message,
): Promise<void> {
  await keepButtons(store, marker, message);
  await outbox.post(marker, place, await withButtonsAsOfNow(store, message));
}

/** Brings every message with a button for this target up to date. */
export async function refreshButtons({ store, outbox }: Workplace, target: string): Promise<void> {
  for (const { marker, blocks, actions } of Buttons.parse((await store.marks.get(buttonsMark(target))) ?? [])) {
    const content = (await store.outbox.get(marker))?.content;
    if (content?.kind !== "message") continue;
    const posted = { ...content.message, blocks: content.message.blocks.slice(0, blocks), actions };
    await outbox.amend(marker, await withButtonsAsOfNow(store, posted));
  }
}

export async function ownerIds({ policy, people }: Workplace, method: Method | undefined): Promise<string[]> {
  const named = namedOwners(method, policy);
  if (named.length === 0) return (await people.admins()).map(({ id }) => id);
  const ids = await Promise.all(
    named.map(async (owner) => (owner.includes("@") ? (await people.findByEmail(owner))?.id : owner)),
  );
  return ids.filter((id) => id !== undefined);
}

export async function tellPerson(
  knack: Workplace,
  id: string,
  cause: string,
  message: Message | undefined,
): Promise<void> {
  if (message) await tell(knack, idFor("dm", cause, id), { surface: "slack", channel: id, thread: null }, message);
}

/** Sends each owner a DM, once for each cause. `compose` gets the owner's audience, to leave out what is not for them. */
export async function tellOwners(
  knack: Workplace,
  methodId: string,
  cause: string,
  compose: (viewer: Audience) => Message | undefined,
): Promise<void> {
  for (const id of await ownerIds(knack, await knack.store.methods.get(methodId)))
    await tellPerson(knack, id, cause, compose(`person:${id}`));
}

/** A teacher who is not in Slack cannot be asked, and then the owners are. */
export async function tellDecider(
  knack: Workplace,
  { teacher, candidate }: Verdict,
  cause: string,
  compose: (viewers: Audience[]) => Message,
): Promise<void> {
  if (!teacher || !isSlackId(teacher.id))
    return tellOwners(knack, candidate.methodId, cause, (viewer) => compose([viewer]));
  // The teacher of an earlier lesson was not there when this one was given.
  const lesson = await knack.store.observations.get(candidate.observationId ?? "");
  const heard = lesson?.by?.id === teacher.id ? [candidate.audience] : [];
  await tellPerson(knack, teacher.id, cause, compose([`person:${teacher.id}`, ...heard]));
}
