import { batchesOf, type JsonObject } from "../../base/json.ts";
import type { Identity, Intercom } from "./client.ts";
import { confirm, type Member, stripeIdsOfMember } from "./confirm.ts";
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

const IDS_PER_SEARCH = 100;

/** By contact id, when their newest open conversation last moved. */
async function openConversations(intercom: Intercom, members: Member[]): Promise<Map<string, number>> {
  const ids = [...new Set(members.map(({ contact }) => contact.id))];

  const pages = await Promise.all(
    [...batchesOf(ids, IDS_PER_SEARCH)].map((value) =>
      intercom.searchConversations(
        {
          operator: "AND",
          value: [
            { field: "contact_ids", operator: "IN", value },
            { field: "state", operator: "!=", value: "closed" },
          ],
        },
        1,
      ),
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

/** The text names nobody, since a replay in disguise would not rename them. */
function reasonFor(chosen: Member, members: Member[], open: Map<string, number>): string {
  const others = members.filter(({ contact }) => contact.id !== chosen.contact.id);
  if (others.length === 0) return "the only contact that matches";
  const ownIds = stripeIdsOfMember(chosen);
  const hasRival =
    ownIds.length > 0 && others.some(({ contact }) => stripeIdsOf(contact).some((id) => !ownIds.includes(id)));
  const caveat = hasRival ? "; other contacts there hold a different Stripe id" : "";
  if (open.has(chosen.contact.id)) {
    const isAlone = !others.some(({ contact }) => open.has(contact.id));
    return `${isAlone ? "the only one with an" : "the one with the most recent"} open conversation${caveat}`;
  }
  const among =
    ownIds.length > 0 && others.some((other) => stripeIdsOfMember(other).length === 0) ? " with a Stripe id" : "";
  const which = chosen.contact.last_seen_at ? "the most recently seen one" : "the first one";
  return `${which}${among}, as none has an open conversation${caveat}`;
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

export async function findCustomers(intercom: Intercom, candidates: string[]): Promise<Match[]> {
  const guesses = sortGuesses(candidates);
  const [identity, gathered] = await Promise.all([intercom.identify(), gather(intercom, guesses)]);
  const customers = confirm(guesses, gathered);
  const open = await openConversations(intercom, customers.filter((members) => members.length > 1).flat());
  const matches = customers.flatMap((members): Match[] => {
    const chosen = choose(members, open);
    if (!chosen) return [];
    const seen = new Set(members.map(({ contact }) => contact.id)).size;
    const contactCount = seen > 1 ? Math.max(seen, gathered.sizes.get(chosen.company?.id ?? "") ?? 0) : 1;
    const colleagueStripeId = colleagueStripeIdOf(chosen, members, gathered);
    const chosenBecause = reasonFor(chosen, members, open);
    return [
      { ...describe(chosen, identity), ...(colleagueStripeId && { colleagueStripeId }), contactCount, chosenBecause },
    ];
  });
  const isAmbiguous = (match: Match): boolean =>
    matches.some((other) => other !== match && other.label === match.label);
  return matches
    .map((match) => (isAmbiguous(match) ? { ...match, label: `${match.label}, id ${match.value}` } : match))
    .sort((a, b) => a.label.localeCompare(b.label));
}
