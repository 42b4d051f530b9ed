import { z } from "zod";
import { readIntercomLink } from "./links.ts";
import { isSearchable } from "./names.ts";

/** A request's candidates by kind, each best first. */
export interface Guesses {
  /** `companyId` is set where a contact of several companies was chosen for one of them. */
  contacts: { id: string; companyId?: string | undefined }[];
  companyIds: string[];
  conversationIds: string[];
  emails: string[];
  stripeIds: string[];
  names: string[];
}

const MOST_IDS = 10;
const MOST_NAMES = 40;

export function sortGuesses(candidates: string[]): Guesses {
  const guesses: Guesses = { contacts: [], companyIds: [], conversationIds: [], emails: [], stripeIds: [], names: [] };
  const add = <T>(list: T[], item: T, most: number = MOST_IDS): void => {
    if (list.length < most && !list.includes(item)) list.push(item);
  };
  for (const text of new Set(candidates.map((candidate) => candidate.trim().replace(/^mailto:/i, "")))) {
    const url =
      /^(https?:\/\/|[\w.-]+\.\w+\/)/i.test(text) && URL.parse(/^https?:/i.test(text) ? text : `https://${text}`);
    const [, contactId, companyId] = /^([0-9a-f]{24})(?::([0-9a-f]{24}))?$/.exec(text) ?? [];
    if (url) {
      const linked = readIntercomLink(url);
      const stripeId = url.hostname === "dashboard.stripe.com" && /\/(cus_\w+)/.exec(url.pathname)?.[1];
      if (stripeId) add(guesses.stripeIds, stripeId);
      else if (linked?.kind === "contact") add(guesses.contacts, { id: linked.id });
      else if (linked) add(linked.kind === "company" ? guesses.companyIds : guesses.conversationIds, linked.id);
    } else if (contactId) add(guesses.contacts, { id: contactId, companyId });
    else if (/^cus_\w+$/.test(text)) add(guesses.stripeIds, text);
    // A shorter number is more likely an amount, a year or an invoice, and could hit an old conversation by chance.
    else if (/^\d{9,20}$/.test(text)) add(guesses.conversationIds, text);
    else if (z.regexes.unicodeEmail.test(text)) add(guesses.emails, text.toLowerCase());
    else if (isSearchable(text)) add(guesses.names, text, MOST_NAMES);
  }
  return guesses;
}
