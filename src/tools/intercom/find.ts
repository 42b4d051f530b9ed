import pLimit from "p-limit";
import { type JsonObject, batchesOf } from "../../base/json.ts";
import { type Filter, GROUP_SIZE, type Identity, type Intercom } from "./client.ts";
import { confirm, type Member, stripeIdsOfMember } from "./confirm.ts";
import { ifNotPermitted } from "./errors.ts";
import { gather, type Gathered } from "./gather.ts";
import { contactUrl, sortGuesses } from "./guesses.ts";
import { stripeIdsOf } from "./records.ts";

export interface Match {
  label: string;
  /** As the only candidate, it finds this contact and company again. */
  value: string;
  name: string;
  contact: { id: string; name: string | null; email: string | null; url: string; custom_attributes: JsonObject };
  company: { id: string; name: string | null; custom_attributes: JsonObject } | null;
  /** Only where neither record has a Stripe id, and the colleagues who have one agree on it. */
  colleagueStripeId?: string;
  contactCount: number;
  chosenBecause: string;
}

const SEARCHES_AT_ONCE = 5;

/** By contact id, when their newest open conversation last moved. */
export async function openConversations(intercom: Intercom, ids: string[]): Promise<Map<string, number>> {
  const isOpen: Filter = { field: "state", operator: "!=", value: "closed" };
  const pages = await pLimit(SEARCHES_AT_ONCE).map(batchesOf(ids, GROUP_SIZE), (value) =>
    intercom.searchConversations(
      { operator: "AND", value: [{ field: "contact_ids", operator: "IN", value }, isOpen] },
      Infinity,
    ),
  );
  const oldestFirst = pages.flat().sort((a, b) => a.updated_at - b.updated_at);
  return new Map(
    oldestFirst.flatMap(({ contactIds, updated_at }) => contactIds.map((id) => [id, updated_at] as const)),
  );
}

function choose(members: Member[], open: Map<string, number>): Member | undefined {
  const merits: ((member: Member) => number)[] = [
    ({ contact }) => open.get(contact.id) ?? 0,
    (member) => Math.min(1, stripeIdsOfMember(member).length),
    ({ contact }) => contact.last_seen_at ?? 0,
  ];
  const compare = (a: Member, b: Member): number =>
    merits.map((merit) => merit(b) - merit(a)).find(Boolean) ?? a.contact.id.localeCompare(b.contact.id);
  return members.toSorted(compare)[0];
}

/** The text names nobody, since a replay in disguise would not rename them. It claims nothing of contacts or conversations that were not read. */
function reasonFor(chosen: Member, members: Member[], open: Map<string, number>, isWhole: boolean): string {
  const others = members.filter(({ contact }) => contact.id !== chosen.contact.id);
  if (others.length === 0) return "the only contact that matches";
  const ownIds = stripeIdsOfMember(chosen);
  const hasRival =
    ownIds.length > 0 && others.some(({ contact }) => stripeIdsOf(contact).some((id) => !ownIds.includes(id)));
  const caveat = hasRival ? "; other contacts there hold a different Stripe id" : "";
  if (open.has(chosen.contact.id)) {
    const isAlone = isWhole && !others.some(({ contact }) => open.has(contact.id));
    const scope = isWhole ? "" : " among those read";
    return `${isAlone ? "the only one with an" : "the one with the most recent"} open conversation${scope}${caveat}`;
  }
  const among =
    ownIds.length > 0 && others.some((other) => stripeIdsOfMember(other).length === 0) ? " with a Stripe id" : "";
  const which = chosen.contact.last_seen_at ? "the most recently seen one" : "the first one";
  return `${which}${among}${isWhole ? ", as none has an open conversation" : " among those read"}${caveat}`;
}

function colleagueStripeIdOf(chosen: Member, members: Member[], { contacts }: Gathered): string | undefined {
  if (stripeIdsOfMember(chosen).length > 0) return undefined;
  const atCompany = [...contacts.values()].filter(({ companyIds }) => companyIds.includes(chosen.company?.id ?? ""));
  const [only, another] = new Set([...members.flatMap(stripeIdsOfMember), ...atCompany.flatMap(stripeIdsOf)]);
  return another ? undefined : only;
}

function describe({ contact, company }: Member, identity: Identity): Omit<Match, "contactCount" | "chosenBecause"> {
  const { id, name, email, custom_attributes } = contact;
  const customer = company?.name || name || email || id;
  const details = [name, email, contact.role === "lead" && "lead"].filter((detail) => detail && detail !== customer);
  return {
    label: details.length > 0 ? `${customer} (${details.join(", ")})` : customer,
    value: company && contact.companyIds.length > 1 ? `${id}:${company.id}` : id,
    name: customer,
    contact: { id, name, email, url: contactUrl(identity, id), custom_attributes },
    company: company && { id: company.id, name: company.name, custom_attributes: company.custom_attributes },
  };
}

export async function findCustomers(
  intercom: Intercom,
  candidates: string[],
): Promise<{ matches: Match[]; notRead?: string[] }> {
  const guesses = sortGuesses(candidates);
  const [identity, gathered] = await Promise.all([intercom.identify(), gather(intercom, guesses)]);
  const customers = confirm(guesses, gathered);
  const { notRead } = gathered;
  const rivals = customers.filter((members) => members.length > 1).flat();
  const open = await openConversations(intercom, [...new Set(rivals.map(({ contact }) => contact.id))]).catch(
    ifNotPermitted(({ message }) => {
      notRead.add(message);
      return new Map<string, number>();
    }),
  );
  const matches = customers.flatMap((members): Match[] => {
    const chosen = choose(members, open);
    if (!chosen) return [];
    const seen = new Set(members.map(({ contact }) => contact.id)).size;
    const contactCount = seen > 1 ? Math.max(seen, gathered.sizes.get(chosen.company?.id ?? "") ?? 0) : 1;
    const colleagueStripeId = colleagueStripeIdOf(chosen, members, gathered);
    const chosenBecause = reasonFor(chosen, members, open, notRead.size === 0);
    return [
      { ...describe(chosen, identity), ...(colleagueStripeId && { colleagueStripeId }), contactCount, chosenBecause },
    ];
  });
  const isAmbiguous = (match: Match): boolean =>
    matches.some((other) => other !== match && other.label === match.label);
  const labelled = matches
    .map((match) => (isAmbiguous(match) ? { ...match, label: `${match.label}, id ${match.value}` } : match))
    .sort((a, b) => a.label.localeCompare(b.label));
  return { matches: labelled, ...(notRead.size > 0 && { notRead: [...notRead] }) };
}
