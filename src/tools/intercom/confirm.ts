import type { Gathered } from "./gather.ts";
import { domainOf, type Guesses, isExactName, isPartOf, isSameName, namesDomain, startsName } from "./guesses.ts";
import { type Company, type Contact, stripeIdsOf } from "./records.ts";

/** A contact as a member of one company, so that someone who works for two does not make them one customer. */
export interface Member {
  contact: Contact;
  company: Company | null;
}

function membersOf({ contacts, companies }: Gathered): Member[] {
  return [...contacts.values()].flatMap((contact): Member[] => {
    const own = contact.companyIds.flatMap((id) => companies.get(id) ?? []);
    return own.length > 0 ? own.map((company) => ({ contact, company })) : [{ contact, company: null }];
  });
}

export function stripeIdsOfMember({ contact, company }: Member): string[] {
  return [...stripeIdsOf(contact), ...stripeIdsOf(company)];
}

function identified(members: Member[], guesses: Guesses, { inConversation }: Gathered): Member[] {
  const people = members.filter(
    ({ contact, company }) =>
      inConversation.has(contact.id) ||
      guesses.emails.includes(contact.email?.toLowerCase() ?? "") ||
      guesses.contacts.some(({ id, companyId = company?.id }) => id === contact.id && companyId === company?.id),
  );
  const accounts = members.filter(
    (member) =>
      guesses.companyIds.includes(member.company?.id ?? "") ||
      stripeIdsOfMember(member).some((id) => guesses.stripeIds.includes(id)),
  );
  // Within one customer, a person who was named beats the colleagues who only share the account.
  return group([...new Set([...people, ...accounts])]).flatMap((customer) => {
    const named = customer.filter((member) => people.includes(member));
    return named.length > 0 ? named : customer;
  });
}

function namedBy(members: Member[], phrase: string, isBest: boolean): Member[] {
  const hasName = (test: typeof isSameName) => (member: Member) =>
    test(phrase, member.company?.name ?? null) || test(phrase, member.contact.name);
  const exact = members.filter(hasName(isExactName));
  const hasLegalForm = /\s/.test(phrase) && isSameName(phrase, phrase.replace(/\s+\S+$/, ""));
  if (hasLegalForm && exact.length > 0) return exact;
  const whole = members.filter((member) => hasName(isSameName)(member) || namesDomain(phrase, member.contact.email));
  // "Juniper" may stand for Juniper Labs, but not as a mere part of "Juniper Networks", nor as a stray word.
  // And where nobody is called just "Juniper", Juniper Inc is no likelier than Juniper Labs.
  const mayBeShort = exact.length === 0 && (isBest || whole.length > 0);
  return mayBeShort ? [...new Set([...whole, ...members.filter(hasName(startsName))])] : whole;
}

function isFirstNameOf(phrase: string, { contact, company }: Member): boolean {
  if (!company || startsName(phrase, company.name) || namesDomain(phrase, contact.email)) return false;
  return startsName(phrase, contact.name) && !isSameName(phrase, contact.name);
}

function named(members: Member[], names: string[], mayShorten: boolean): Member[] {
  const hits = names.map((phrase, rank) => ({ phrase, members: namedBy(members, phrase, mayShorten && rank === 0) }));
  const found = hits.filter((hit) => hit.members.length > 0);
  const isRelated = (a: string, b: string): boolean => isPartOf(a, b) || isPartOf(b, a);
  const hasStranger = names.some((name) => !found.some(({ phrase }) => phrase === name || isRelated(phrase, name)));
  // "Dana from Initech" is not Acme's Dana, just because Initech is unknown or misspelt.
  const confirmed = found.filter((hit) => !hasStranger || !hit.members.every((one) => isFirstNameOf(hit.phrase, one)));
  const longest = confirmed.filter(({ phrase }) => !confirmed.some((other) => isPartOf(phrase, other.phrase)));
  // "Dana at Acme" is the one whom both names fit.
  const inAll = members.filter((member) => longest.length > 1 && longest.every((hit) => hit.members.includes(member)));
  return inAll.length > 0 ? inAll : [...new Set(longest.flatMap((hit) => hit.members))];
}

/** Members who share a company or a Stripe id, directly or through others, are one customer. */
function group(members: Member[]): Member[][] {
  let groups: { keys: Set<string>; members: Member[] }[] = [];
  for (const member of members) {
    const keys = [member.company?.id ?? member.contact.id, ...stripeIdsOfMember(member)];
    const joined = groups.filter((other) => keys.some((key) => other.keys.has(key)));
    groups = groups.filter((other) => !joined.includes(other));
    groups.push({
      keys: new Set([...keys, ...joined.flatMap((other) => [...other.keys])]),
      members: [...joined.flatMap((other) => other.members), member],
    });
  }
  return groups.map((customer) => customer.members);
}

/** A lead with no company and no Stripe id belongs with the only customer at the domain that was named. */
function absorbLeads(members: Member[], names: string[]): Member[][] {
  const isLoose = (member: Member): boolean =>
    !member.company &&
    stripeIdsOfMember(member).length === 0 &&
    names.some((name) => namesDomain(name, member.contact.email));
  const customers = group(members.filter((member) => !isLoose(member)));
  for (const [domain, leads] of Map.groupBy(members.filter(isLoose), ({ contact }) => domainOf(contact.email))) {
    const [home, other] = customers.filter((customer) =>
      customer.some(({ contact }) => domainOf(contact.email) === domain),
    );
    if (home && !other) home.push(...leads);
    else customers.push(leads);
  }
  return customers;
}

/** The customers that the guesses really name, each as its members. Identifiers beat names, but a conversation does not. */
export function confirm(guesses: Guesses, gathered: Gathered): Member[][] {
  const members = membersOf(gathered);
  const sure = identified(members, guesses, gathered);
  if (sure.length === 0) return absorbLeads(named(members, guesses.names, true), guesses.names);
  // A hand-off brings its conversation along, whichever customer the teammate asks about.
  const others = gathered.inConversation.size > 0 ? named(members, guesses.names, false) : [];
  const apart = [...group(sure), ...group(others)];
  if (others.length > 0 && group([...sure, ...others]).length === apart.length) return apart;
  // A name can still say which of one contact's companies is meant.
  const narrowed = sure.filter(({ company }) => guesses.names.some((name) => isSameName(name, company?.name ?? null)));
  const isOneContact = new Set(sure.map(({ contact }) => contact.id)).size === 1;
  return group(isOneContact && narrowed.length > 0 ? narrowed : sure);
}
