// Which customer a request means, out of its candidates. Anything short of one clear customer becomes a question.
import pLimit from "p-limit";
import type { Match as InIntercom } from "../intercom/find.ts";
import { coreOf, domainOf, isPartOf, isSameName, namesDomain, sortGuesses, startsName } from "../intercom/guesses.ts";
import { inIntercom, likelyMatch, type Match, matchOf, type Search, withAccounts, withContact } from "./match.ts";
import { nearNames } from "./near.ts";
import { accountsNamed, isStripeId, readAccount, recordsNamed, stripeReferenceIn } from "./stripe.ts";

export interface Found {
  matches: Match[];
  /** Customers who may be meant, for a person to confirm. */
  offers?: Pick<Match, "label" | "value">[];
  /** Why there is no match. */
  reason?: string;
}

const MOST_REFERENCES = 10;
/** A question shows no more choices than this, so further customers are not worth their requests. */
const MOST_MATCHES = 10;
const AT_ONCE = 5;
const CHOSEN = /^([0-9a-f]{24}(?::[0-9a-f]{24})?) (cus_\w+)$/;

const identityOf = ({ stripe, value }: Match): string => stripe?.id ?? value;
const isAmong = (matches: Match[]) => (match: Match) => matches.some((one) => identityOf(one) === identityOf(match));
const distinct = (matches: Match[]): Match[] =>
  [...Map.groupBy(matches, identityOf).values()].flatMap((same) => same.slice(0, 1));
const isAnonymous = ({ contact, company }: InIntercom): boolean =>
  !contact.name && !contact.email && !company && !JSON.stringify(contact.custom_attributes).includes("cus_");

async function forEach<T>(search: Search, items: T[], join: (item: T) => Promise<Match | Match[]>): Promise<Match[]> {
  if (items.length > MOST_MATCHES) search.notRead.add(`Only ${MOST_MATCHES} of ${items.length} customers are shown.`);
  return (await pLimit(AT_ONCE).map(items.slice(0, MOST_MATCHES), join)).flat();
}

/** A match's own value: both records are read by id, and nothing is searched. */
async function chosenBefore(search: Search, candidates: string[]): Promise<Match | undefined> {
  const [, contactId, stripeId] = CHOSEN.exec(candidates.join(" ")) ?? [];
  if (!contactId || !stripeId || !search.stripe) return undefined;
  const [[person], account] = await Promise.all([
    inIntercom(search, [contactId]),
    readAccount(search.stripe, stripeId),
  ]);
  return account ? matchOf(person, account) : undefined;
}

/** The owners of the Stripe records that the request names. */
async function byReference(search: Search, references: string[]): Promise<Match[]> {
  const { stripe } = search;
  if (!stripe) return [];
  const records = (await pLimit(AT_ONCE).map(references, (one) => recordsNamed(stripe, one))).flat();
  return forEach(search, [...Map.groupBy(records, ({ customer }) => customer)], async ([id, own]) => {
    const account = id ? await readAccount(stripe, id) : null;
    const named = own.map((record) => record.id).filter((one) => one !== id);
    return account ? { ...(await withContact(search, account)), named } : [];
  });
}

const namesOf = ({ name, contact, stripe }: Match): string[] =>
  [name, contact?.name, stripe?.name].filter((one) => typeof one === "string");

function fits(phrase: string, match: Match): boolean {
  const isAtDomain = [match.contact?.email, match.stripe?.email].some((email) => namesDomain(phrase, email ?? null));
  const words = new Set(namesOf(match).flatMap(coreOf));
  return (
    isAtDomain ||
    namesOf(match).some((name) => isSameName(phrase, name)) ||
    coreOf(phrase).every((word) => words.has(word))
  );
}

/** The names that fit none of the matches, and are no other reading of one that does. */
function strangersIn(names: string[], matches: Match[]): string[] {
  const known = names.filter((name) => matches.some((match) => fits(name, match)));
  return names.filter((name) => !known.some((one) => one === name || isPartOf(one, name) || isPartOf(name, one)));
}

/** Intercom is asked first. Stripe is searched for what it leaves open, since some customers are only there. */
async function byGuess(search: Search, candidates: string[], people: InIntercom[]): Promise<Match[]> {
  const { stripe } = search;
  const matches = await forEach(search, people, (person) => withAccounts(search, person));
  const guesses = sortGuesses(candidates);
  const { names } = guesses;
  const isShortFor = (name: string): boolean => matches.some((match) => startsName(name, match.name));
  const isWhole = names.some((name) => matches.some((match) => isSameName(name, match.name)));
  const strangers = strangersIn(names, matches);
  // Beside a known customer, a word in lower case is far more often junk than a second name.
  const open = names.filter((name, rank) =>
    strangers.includes(name) ? rank === 0 || /^\p{Lu}/u.test(name) : !isWhole && isShortFor(name),
  );
  const wanted = matches.length > 0 ? { ...guesses, names: open, emails: [] } : guesses;
  const accounts = stripe ? await accountsNamed(stripe, wanted) : [];
  const others = accounts.filter(({ id }) => !matches.some((match) => match.stripe?.id === id));
  return distinct([...matches, ...(await forEach(search, others, (account) => withContact(search, account)))]);
}

async function lookUp(search: Search, candidates: string[]): Promise<Match[]> {
  return byGuess(search, candidates, await inIntercom(search, candidates));
}

/** Where two ways of naming a customer disagree, all of them stand, and a person chooses. */
function agreed(first: Match[], second: Match[]): Match[] {
  const both = first.filter(isAmong(second));
  return both.length > 0 ? both : [...first, ...second];
}

/** Several addresses beside a name are mostly people in copy, so they must not outvote it. */
async function withCopies(search: Search, addresses: string[], rest: string[]): Promise<Match[]> {
  const [named, copied] = await Promise.all([lookUp(search, rest), lookUp(search, addresses)]);
  const isCrowd = copied.length > 1 && named.length > 0 && !named.some(isAmong(copied));
  return isCrowd ? named : agreed(named, copied);
}

/** "Studio2000" has the shape of an invoice number. Where it is none, it may be a customer's whole name. */
async function namedLikeNumbers(search: Search, references: string[]): Promise<Match[]> {
  const { names } = sortGuesses(references);
  const found = names.length > 0 ? await lookUp(search, names) : [];
  return found.filter((match) => names.some((name) => isSameName(name, match.name)));
}

function describeSearch({ intercom, stripe }: Search, sought: string[]): string {
  const places = [intercom && "Intercom", stripe && "Stripe"].filter(Boolean).join(" or ");
  const list = sought.slice(0, 3).map((text) => `"${text}"`);
  return list.length > 0
    ? `I found nobody in ${places} for ${list.join(" or ")}.`
    : "I saw no customer in the request.";
}

/** Two Stripe customers of one contact would have the same label. */
function labelled(matches: Match[]): Match[] {
  return matches.map((match) => {
    const { stripe, label } = match;
    if (!stripe || !matches.some((other) => other !== match && other.label === label)) return match;
    const details = [stripe.email, stripe.id, stripe.deleted && "deleted"].filter(Boolean).join(", ");
    return { ...match, label: `${stripe.name ?? match.name} (${details})` };
  });
}

async function unsure(search: Search, sought: string[], known: Match[] = []): Promise<Found> {
  const { names, emails } = sortGuesses(sought);
  const near = [...(await nearNames(search, names)), ...emails.slice(0, 1).flatMap((email) => domainOf(email) ?? [])];
  const alike = (await Promise.all(near.map((name) => lookUp(search, [name])))).flat();
  alike.sort((a, b) => a.label.localeCompare(b.label));
  // A first name can fit an offer without being enough to settle on it.
  const unknown = sought.filter((text) => !alike.some((match) => fits(text, match)));
  const reason = describeSearch(search, unknown.length > 0 ? unknown : sought);
  const offers = labelled(distinct([...alike, ...known])).map(({ label, value }) => ({ label, value }));
  return { matches: [], ...(offers.length > 0 && { offers }), reason };
}

export async function findCustomer(search: Search, given: string[]): Promise<Found> {
  const candidates = [...new Set(given.map((candidate) => candidate.trim()))];
  const chosen = await chosenBefore(search, candidates);
  if (chosen) return { matches: [chosen] };

  const pieces = candidates.flatMap((candidate) => (CHOSEN.test(candidate) ? candidate.split(" ") : candidate));
  const references = search.stripe ? pieces.flatMap((piece) => stripeReferenceIn(piece) ?? []) : [];
  const rest = search.stripe ? pieces.filter((piece) => !stripeReferenceIn(piece)) : pieces;
  const { names, emails } = sortGuesses(rest);
  const addresses = rest.filter((piece) => sortGuesses([piece]).emails.length > 0);
  const others = rest.filter((piece) => !addresses.includes(piece));
  let isAnonymousLead = false;
  const guess = async (): Promise<Match[]> => {
    if (emails.length > 1 && names.length > 0) return withCopies(search, addresses, others);
    const people = await inIntercom(search, rest);
    isAnonymousLead = people.length > 0 && people.every(isAnonymous);
    if (isAnonymousLead) return lookUp(search, [...names, ...emails]);
    const likely = search.stripe && references.length === 0 && likelyMatch(people);
    if (likely) search.onLikely?.(likely);
    return byGuess(
      search,
      rest,
      people.filter((person) => !isAnonymous(person)),
    );
  };
  const [owners, guessed] = await Promise.all([byReference(search, references.slice(0, MOST_REFERENCES)), guess()]);
  const matches = agreed(owners, guessed);

  if (matches.length === 0) {
    const named = await namedLikeNumbers(search, references);
    if (named.length > 0) return { matches: labelled(named) };
    const lead = "The conversation's only contact is an anonymous lead, with no name or address.";
    const sought = [...references, ...emails, ...names];
    if (isAnonymousLead) return { ...(await unsure(search, sought)), reason: lead };
    return unsure(search, sought.length > 0 ? sought : candidates);
  }
  // "Initrode was referred by Acme" is not about Acme, just because only Acme is known.
  const isByName = owners.length === 0 && rest.every((piece) => names.includes(piece) || !/[@/]|^\w{15,}$/.test(piece));
  const unknown = [
    ...(owners.length === 0 ? references.filter(isStripeId) : []),
    ...(isByName ? strangersIn(names, matches).filter((name) => name === names[0]) : []),
  ];
  if (unknown.length > 0) return unsure(search, unknown, matches);
  return { matches: labelled(matches) };
}
