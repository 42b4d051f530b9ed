// Stripe's side of finding a customer: by id, by a record of theirs, and by name or address.
import { z } from "zod";
import { confirm } from "../intercom/confirm.ts";
import { domainHints, type Guesses, isSameName, sortGuesses } from "../intercom/guesses.ts";
import type { StripeCall } from "../stripe/call.ts";
import { nullIfMissing, refusalOf } from "../stripe/client.ts";
import { quoted } from "../stripe/customers.ts";
import { Customer, listOf, text } from "../stripe/records.ts";

const Account = Customer.pick({
  id: true,
  deleted: true,
  name: true,
  email: true,
  currency: true,
  balance: true,
  livemode: true,
});
export type Account = z.infer<typeof Account>;

const Owned = z.object({ id: z.string(), customer: text, charge: text });
type Owned = z.infer<typeof Owned>;

/** Stripe takes this many clauses in one query. */
const MOST_CLAUSES = 10;
const SHORTEST_SUBSTRING = 3;
const PAGE = 100;
const RECORD_ID = /^(?:cus|in|sub|ch|py|pi|re)_\w{1,250}$/;
const INVOICE_NUMBER = /^(?:[a-z\d]+(?:-[a-z\d]+)*-\d+|[A-Z]{2,}\d{4,}|\d{2,8})$/i;

/** The Stripe id or invoice number that a candidate is, or links to. */
export function stripeReferenceIn(candidate: string): string | undefined {
  if (RECORD_ID.test(candidate) || (candidate.length <= 40 && INVOICE_NUMBER.test(candidate))) return candidate;
  const url = URL.parse(/^https?:/i.test(candidate) ? candidate : `https://${candidate}`);
  const parts = url?.hostname === "dashboard.stripe.com" ? url.pathname.split("/") : [];
  return parts.findLast((part) => RECORD_ID.test(part));
}

export const isStripeId = (reference: string): boolean => RECORD_ID.test(reference);

/** Null for an unknown id. A key that may not read customers can still read their invoices, so the id then stands. */
export async function readAccount(stripe: StripeCall, id: string): Promise<Account | null> {
  const reading = stripe.read("a customer", Account.nullable(), (sdk) => sdk.customers.retrieve(id));
  const found = await stripe.optional(reading.catch(nullIfMissing).then((account) => ({ account })));
  return found ? found.account : { id };
}

/** Search is closed to some accounts, such as those in India. */
function ifSearchIsClosed(stripe: StripeCall): (error: unknown) => null {
  return (error) => {
    if (refusalOf(error)?.statusCode !== 400) throw error;
    stripe.notRead.add("Stripe refused a search, so names and invoice numbers were not looked up there.");
    return null;
  };
}

/** The records that an id or an invoice number stands for, each with its customer's id. */
export async function recordsNamed(stripe: StripeCall, reference: string): Promise<Owned[]> {
  const one = async (what: string, request: Parameters<StripeCall["read"]>[2]): Promise<Owned[]> =>
    [await stripe.optional(stripe.read(what, Owned, request))].filter((record) => record !== null);
  const all = async (what: string, request: Parameters<StripeCall["read"]>[2]): Promise<Owned[]> =>
    (await stripe.optional(stripe.read(what, listOf(Owned), request)))?.data ?? [];
  switch (isStripeId(reference) && reference.split("_")[0]) {
    case "cus":
      return [{ id: reference, customer: reference }];
    case "in":
      return one("an invoice", (sdk) => sdk.invoices.retrieve(reference));
    case "sub":
      return one("a subscription", (sdk) => sdk.subscriptions.retrieve(reference));
    case "ch":
    case "py":
      return one("a charge", (sdk) => sdk.charges.retrieve(reference));
    case "pi":
      return all("charges", (sdk) => sdk.charges.list({ payment_intent: reference }));
    case "re": {
      const [refund] = await one("a refund", (sdk) => sdk.refunds.retrieve(reference));
      return refund?.charge ? recordsNamed(stripe, refund.charge) : [];
    }
    default: {
      const query = `number:${quoted(reference)}`;
      const found = await all("invoices", (sdk) => sdk.invoices.search({ query })).catch(ifSearchIsClosed(stripe));
      return found ?? [];
    }
  }
}

/** Those whose name holds one of the parts, or who have one of the addresses. Nothing is confirmed yet. */
export async function searchAccounts(stripe: StripeCall, parts: string[], emails: string[]): Promise<Account[]> {
  const clauses = [
    ...parts.map((part) => {
      if (part.startsWith("@")) return `email~${quoted(part)}`;
      return `name${part.length < SHORTEST_SUBSTRING ? ":" : "~"}${quoted(part)}`;
    }),
    ...emails.map((email) => `email:${quoted(email)}`),
  ];
  const query = [...new Set(clauses)].slice(0, MOST_CLAUSES).join(" OR ");
  if (!query) return [];
  const read = (request: Parameters<StripeCall["read"]>[2]): Promise<{ data: Account[]; has_more: boolean } | null> =>
    stripe.optional(stripe.read("customers", listOf(Account), request));
  const [email] = emails;
  const page = await read((sdk) => sdk.customers.search({ query, limit: PAGE })).catch((error: unknown) => {
    ifSearchIsClosed(stripe)(error);
    return email ? read((sdk) => sdk.customers.list({ email, limit: PAGE })) : null;
  });
  if (page?.has_more)
    stripe.notRead.add(`The search of Stripe's customers was read only to its first ${PAGE} results.`);
  return page?.data ?? [];
}

/** "Acme Inc" is searched for as "Acme", which also finds "Acme, Inc.". */
export function withoutLegalForm(name: string): string {
  const shorter = name.slice(0, Math.max(0, name.lastIndexOf(" "))).replace(/,$/, "");
  return shorter && isSameName(name, shorter) ? shorter : name;
}

/** The Stripe customers that names and addresses really stand for, by the rules that hold for Intercom's contacts. */
export async function accountsNamed(stripe: StripeCall, { names, emails }: Guesses): Promise<Account[]> {
  const parts = [...names.map(withoutLegalForm), ...names.flatMap((name) => domainHints(name).slice(0, 1))];
  const accounts = await searchAccounts(stripe, parts, emails);
  const contacts = accounts.map(({ id, name = null, email = null }) => {
    const unused = { role: null, last_seen_at: null, companyIds: [], hasMoreCompanies: false };
    return [id, { id, name, email, custom_attributes: { id }, ...unused }] as const;
  });
  const none = { companies: new Map(), sizes: new Map(), inConversation: new Set<string>(), notRead: stripe.notRead };
  const members = confirm({ ...sortGuesses([]), names, emails }, { contacts: new Map(contacts), ...none }).flat();
  return accounts.filter(({ id }) => members.some(({ contact }) => contact.id === id));
}
