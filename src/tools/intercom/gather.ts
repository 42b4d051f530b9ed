import { batchesOf } from "../../base/json.ts";
import { type Filter, GROUP_SIZE, type Intercom, type Query, SEARCH_PAGE } from "./client.ts";
import { ifNotPermitted } from "./errors.ts";
import { coreOf, domainHints, type Guesses, isSameName, startsName, titleCase } from "./guesses.ts";
import { type Company, type Contact, stripeIdsOf } from "./records.ts";

/** The records that a request's guesses might mean. Nothing here is confirmed yet. */
export interface Gathered {
  contacts: Map<string, Contact>;
  companies: Map<string, Company>;
  /** By company id, where its contacts were listed. */
  sizes: Map<string, number>;
  /** The contacts of the conversations that were named. */
  inConversation: Set<string>;
  /** What a limit or a missing permission kept from being read, in words for the answer. */
  notRead: Set<string>;
}

const MOST_PAGES = 3;
const MOST_NAME_LOOKUPS = 12;
const MOST_COMPANIES = 30;

/** Intercom takes 15 filters in a group, and groups two deep. */
function anyOf(filters: Filter[]): Query {
  if (filters.length <= GROUP_SIZE) return { operator: "OR", value: filters };
  const groups = [...batchesOf(filters, GROUP_SIZE)]
    .slice(0, GROUP_SIZE)
    .map((value) => ({ operator: "OR" as const, value }));
  return { operator: "OR", value: groups };
}

/** Intercom does not say whether it minds case. */
function spellingsOf(name: string): string[] {
  return [...new Set([name, titleCase(name)])];
}

/** Each filter ends at a word's edge, since a junk word that is merely contained in names would flood the page. */
function nameFilters(names: string[]): Filter[] {
  const [best] = names;
  if (best === undefined) return [];
  const spellings = [...new Set(names.flatMap((name) => [...spellingsOf(name), titleCase(coreOf(name).join(" "))]))];
  const hints = new Set([`@${coreOf(best).join("")}`, ...names.flatMap(domainHints)]);
  return [
    ...[...batchesOf(spellings, GROUP_SIZE)].map((value): Filter => ({ field: "name", operator: "IN", value })),
    ...[...hints].map((value): Filter => ({ field: "email", operator: "~", value })),
    ...spellings.map((name): Filter => ({ field: "name", operator: "^", value: `${name} ` })),
  ];
}

/** Every look-up starts as soon as it can: a plain name in a small workspace takes one round trip. */
export async function gather(intercom: Intercom, guesses: Guesses): Promise<Gathered> {
  const found: Gathered = {
    contacts: new Map(),
    companies: new Map(),
    sizes: new Map(),
    inConversation: new Set(),
    notRead: new Set(),
  };
  const { names, emails, stripeIds } = guesses;
  const keep = <T extends { id: string }>(map: Map<string, T>, records: (T | null)[]): void => {
    for (const record of records) if (record) map.set(record.id, record);
  };
  const goWithout = <T>(fallback: T): ((error: unknown) => T) =>
    ifNotPermitted(({ message }) => {
      found.notRead.add(message);
      return fallback;
    });
  const firstCompanies = <T>(all: T[]): T[] => {
    if (all.length > MOST_COMPANIES)
      found.notRead.add(`Only ${MOST_COMPANIES} of the Intercom companies that may be meant were read.`);
    return all.slice(0, MOST_COMPANIES);
  };
  const search = async (filters: Filter[]): Promise<void> => {
    const contacts = filters.length > 0 ? await intercom.searchContacts(anyOf(filters), MOST_PAGES) : [];
    keep(found.contacts, contacts);
    if (contacts.length >= MOST_PAGES * SEARCH_PAGE)
      found.notRead.add(`The search of Intercom's contacts was read only to its first ${contacts.length} results.`);
  };
  // By id and not by search, which takes minutes to see a new contact.
  const fetchContact = async (id: string): Promise<void> => keep(found.contacts, [await intercom.getContact(id)]);
  const fetchCompany = async (id: string): Promise<void> => keep(found.companies, [await intercom.getCompany(id)]);

  async function followConversation(id: string): Promise<void> {
    const conversation = await intercom.getConversation(id).catch(goWithout(null));
    for (const contactId of conversation?.contactIds ?? []) found.inConversation.add(contactId);
    await Promise.all(conversation?.contactIds.map(fetchContact) ?? []);
  }

  async function searchStripeIds(): Promise<void> {
    // Searching an attribute that does not exist is an error, so the names come from the workspace.
    const fields = await intercom.listContactAttributes().catch(goWithout([]));
    const likelyFirst = fields.toSorted((a, b) => Number(/stripe/i.test(b)) - Number(/stripe/i.test(a)));
    await search(likelyFirst.map((field) => ({ field, operator: "IN", value: stripeIds })));
  }

  // Companies cannot be searched, only listed or fetched by their whole name.
  async function lookUpCompanies(): Promise<void> {
    const { companies, isComplete } = await intercom.listCompanies();
    keep(found.companies, companies);
    if (isComplete) return;
    const wanted = [...new Set(names.flatMap(spellingsOf))].slice(0, MOST_NAME_LOOKUPS);
    keep(found.companies, (await Promise.all(wanted.map((name) => intercom.findCompanies(name)))).flat());
  }

  async function fetchCompaniesOfContacts(): Promise<void> {
    const contacts = [...found.contacts.values()];
    const missing = new Set(contacts.flatMap(({ companyIds }) => companyIds.filter((id) => !found.companies.has(id))));
    const crowded = firstCompanies(contacts.filter((contact) => contact.hasMoreCompanies));
    await Promise.all([
      ...firstCompanies([...missing]).map(fetchCompany),
      ...crowded.map(async (contact) => {
        const companies = await intercom.listCompaniesOf(contact.id);
        keep(found.companies, companies);
        contact.companyIds = [...new Set([...contact.companyIds, ...companies.map(({ id }) => id)])];
      }),
    ]);
  }

  async function fetchMembers(company: Company): Promise<void> {
    const known = [...found.contacts.values()].filter(({ companyIds }) => companyIds.includes(company.id));
    if (known.length > 0 && known.length >= (company.user_count ?? Infinity)) return;
    const { contacts, total } = await intercom.listContactsOf(company.id);
    found.sizes.set(company.id, total);
    if (contacts.length < total)
      found.notRead.add(`Only ${contacts.length} of a company's ${total} contacts were listed.`);
    for (const listed of contacts) {
      const contact = found.contacts.get(listed.id) ?? listed;
      keep(found.contacts, [{ ...contact, companyIds: [...new Set([...contact.companyIds, company.id])] }]);
    }
  }

  // Whoever writes in is often not the colleague whom Stripe knows.
  const needsColleagues = (company: Company): boolean =>
    stripeIdsOf(company).length === 0 &&
    [...found.contacts.values()].some(
      (contact) =>
        isIdentified(contact) && contact.companyIds.includes(company.id) && stripeIdsOf(contact).length === 0,
    );
  const isIdentified = ({ id, email }: Contact): boolean =>
    found.inConversation.has(id) ||
    emails.includes(email?.toLowerCase() ?? "") ||
    guesses.contacts.some((guess) => guess.id === id);

  const isMeant = (company: Company): boolean =>
    needsColleagues(company) ||
    guesses.companyIds.includes(company.id) ||
    stripeIdsOf(company).some((id) => stripeIds.includes(id)) ||
    names.some((name, rank) => isSameName(name, company.name) || (rank === 0 && startsName(name, company.name)));

  await Promise.all([
    search(nameFilters(names)),
    search(emails.map((value) => ({ field: "email", operator: "=", value }))),
    stripeIds.length > 0 && searchStripeIds(),
    names.length + stripeIds.length > 0 && lookUpCompanies(),
    ...guesses.contacts.map(({ id }) => fetchContact(id)),
    ...guesses.companyIds.map(fetchCompany),
    ...guesses.conversationIds.map(followConversation),
  ]);
  await fetchCompaniesOfContacts();
  await Promise.all(firstCompanies([...found.companies.values()].filter(isMeant)).map(fetchMembers));
  return found;
}
