// Joins an Intercom contact and a Stripe customer into one match, starting from either.
import { type JsonObject, thoseThatHold } from "../../base/json.ts";
import type { Intercom } from "../intercom/client.ts";
import { findCustomers, type Match as InIntercom } from "../intercom/find.ts";
import { mayBeOneCompany } from "../intercom/guesses.ts";
import { stripeIdsOf } from "../intercom/records.ts";
import type { StripeCall } from "../stripe/call.ts";
import { type Account, readAccount, searchAccounts, withoutLegalForm } from "./stripe.ts";

/** One call of the tool. A service that is not set up is undefined. */
export interface Search {
  intercom: Intercom | undefined;
  stripe: StripeCall | undefined;
  notRead: Set<string>;
  /** Hears of the match that Intercom points to, before Stripe has confirmed it. */
  onLikely?(match: Match): void;
}

export interface Match {
  label: string;
  /** As the only candidate, it finds the same contact and Stripe customer by id. */
  value: string;
  name: string;
  contact: InIntercom["contact"] | null;
  company: InIntercom["company"];
  contactCount: number;
  stripe: (Account & { url: string }) | null;
  noStripe?: string;
  /** The Stripe records that the request itself named. */
  named: string[];
  /** How it was settled. They name nobody but the contact, whom a replay in disguise renames. */
  facts: string[];
  sources: { label: string; id: string; url: string }[];
}

const USUAL_ATTRIBUTES = ["stripe_customer_id", "stripe_id"];

function stripeIdOn(record: { custom_attributes: JsonObject } | null): string | undefined {
  const usual = USUAL_ATTRIBUTES.map((name) => [name, record?.custom_attributes[name] ?? null]);
  return stripeIdsOf({ custom_attributes: Object.fromEntries(usual) })[0] ?? stripeIdsOf(record)[0];
}

function stripeIdsIn({ contact, company, colleagueStripeId }: InIntercom): string[] {
  return [...new Set([stripeIdOn(contact), stripeIdOn(company), colleagueStripeId])].filter((id) => id !== undefined);
}

export function matchOf(person: InIntercom | undefined, account: Account | undefined, how?: string): Match {
  const mode = account?.livemode === false ? "test/" : "";
  const stripe = account ? { ...account, url: `https://dashboard.stripe.com/${mode}customers/${account.id}` } : null;
  const name = person?.name ?? (account?.name || account?.email || account?.id || "");
  const details = [account?.email, account?.id].filter((detail) => detail && detail !== name).join(", ");
  const { contact = null, company = null, contactCount = 0, chosenBecause } = person ?? {};
  return {
    label: person?.label ?? (details ? `${name} (${details})` : name),
    value: [person?.value, account?.id].filter(Boolean).join(" "),
    name,
    contact,
    company,
    contactCount,
    stripe,
    named: [],
    facts: thoseThatHold([
      [
        contactCount > 1,
        `Of ${contactCount} contacts, Knack chose ${contact?.name ?? contact?.email}: ${chosenBecause}.`,
      ],
      [how, how ?? ""],
      [account?.deleted, "The customer has been deleted in Stripe."],
    ]),
    sources: [
      ...(contact ? [{ label: "Intercom contact", id: contact.id, url: contact.url }] : []),
      ...(stripe ? [{ label: "Stripe customer", id: stripe.id, url: stripe.url }] : []),
    ],
  };
}

/** The match to expect where Intercom gave one person with one Stripe id. */
export function likelyMatch([person, another]: InIntercom[]): Match | undefined {
  const [id, otherId] = person && !another ? stripeIdsIn(person) : [];
  return id && !otherId ? matchOf(person, { id }) : undefined;
}

export async function inIntercom({ intercom, notRead }: Search, candidates: string[]): Promise<InIntercom[]> {
  if (!intercom || candidates.length === 0) return [];
  const found = await findCustomers(intercom, candidates);
  for (const gap of found.notRead ?? []) notRead.add(gap);
  // A lead and a user can share an address. They are one person, and only the user's record leads anywhere.
  const isShadow = (one: InIntercom): boolean =>
    stripeIdsIn(one).length === 0 &&
    found.matches.some(
      (other) =>
        other.contact.id !== one.contact.id &&
        isSameAddress(one.contact.email, other.contact.email) &&
        (stripeIdsIn(other).length > 0 || (!one.company && other.company !== null)),
    );
  return found.matches.filter((one) => !isShadow(one));
}

function isSameAddress(one: string | null | undefined, other: string | null | undefined): boolean {
  return Boolean(one) && one?.toLowerCase() === other?.toLowerCase();
}

/** The id on the user who has this lead's address. */
async function idsOfTwin(search: Search, { contact, company }: InIntercom): Promise<string[]> {
  const [twin, another] = contact.email && !company ? await inIntercom(search, [contact.email]) : [];
  return twin && !another ? stripeIdsIn(twin) : [];
}

/** One match for each Stripe customer that this contact can be. Stripe is searched only when no id works. */
export async function withAccounts(search: Search, person: InIntercom): Promise<Match[]> {
  const { stripe } = search;
  if (!stripe) return [{ ...matchOf(person, undefined), noStripe: "Stripe is not set up. Set STRIPE_API_KEY." }];
  const own = stripeIdsIn(person);
  const ids = own.length > 0 ? own : await idsOfTwin(search, person);
  const held = (await Promise.all(ids.map((id) => readAccount(stripe, id)))).filter((account) => account !== null);
  const live = held.filter(({ deleted }) => !deleted);
  const borrowed = person.colleagueStripeId && "The Stripe id comes from a colleague's contact, as this one has none.";
  if (live.length > 0) return live.map((account) => matchOf(person, account, borrowed));

  const { name, contact } = person;
  // A search also gives names that merely contain this one, and those are other customers.
  const alike = (await searchAccounts(stripe, [withoutLegalForm(name)], contact.email ? [contact.email] : [])).filter(
    (account) => mayBeOneCompany(name, account.name ?? null) || isSameAddress(account.email, contact.email),
  );
  const searched = "Intercom holds no working Stripe id, so the customer was matched by name or address.";
  const matches = [
    ...held.map((account) => matchOf(person, account)),
    ...alike.filter(({ id }) => !ids.includes(id)).map((account) => matchOf(person, account, searched)),
  ];
  const onFile = ids.length > 0 ? `Stripe has no customer ${ids.join(" or ")}` : "Intercom holds no Stripe id";
  const noStripe = `${name} was not found in Stripe. ${onFile}, and nobody there has that name or address. Put their Stripe id on the Intercom contact.`;
  return matches.length > 0 ? matches : [{ ...matchOf(person, undefined), noStripe }];
}

/** With the contact who holds this Stripe id, or else has its address and holds no other id. */
export async function withContact(search: Search, account: Account): Promise<Match> {
  const [holder] = await inIntercom(search, [account.id]);
  if (holder) return matchOf(holder, account);
  const [person, another] = await inIntercom(search, account.email ? [account.email] : []);
  if (person && !another && stripeIdsIn(person).length === 0)
    return matchOf(person, account, "The Intercom contact was matched by address, as none holds the Stripe id.");
  return matchOf(undefined, account, search.intercom && "No Intercom contact holds this customer's Stripe id.");
}
