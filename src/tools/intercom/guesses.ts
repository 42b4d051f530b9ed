import { z } from "zod";
import { wordSet } from "../../base/text.ts";
import type { Identity } from "./client.ts";

const LEGAL_FORMS = wordSet(
  "ab ag aps as bv co company corp corporation gmbh inc incorporated kg kk limited llc llp lp ltd ltda nv oy plc pte pty sa sarl sas spa srl",
);
/** Mailboxes are often named for their role, and requests name the services. Neither names a customer. */
const GENERIC = wordSet(
  "a account accounting accounts admin an billing contact customer finance hello help info intercom invoice invoices knack note payable payment payments sales slack stripe support team the",
);
const MAIL_PROVIDERS = wordSet(
  "aol fastmail gmail gmx googlemail hey hotmail icloud live mail me msn outlook proton protonmail qq web yahoo yandex zoho",
);

function wordsOf(name: string): string[] {
  const plain = name.normalize("NFKD").replaceAll(/\p{M}/gu, "").toLowerCase();
  return plain.replaceAll(/['’]s\b|['’.]/g, "").match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** "The Acme Co., Ltd." is ["acme"]. */
export function coreOf(name: string): string[] {
  const core = wordsOf(name).filter((word, index) => word !== "and" && (index > 0 || word !== "the"));
  while (core.length > 1 && LEGAL_FORMS.has(core.at(-1) ?? "")) core.pop();
  return core;
}

function isSearchable(phrase: string): boolean {
  const isOtherId = /^[a-z]+_\w+$/.test(phrase);
  const isGeneric = coreOf(phrase).every((word) => GENERIC.has(word));
  return phrase.length > 1 && phrase.length <= 100 && /\p{L}/u.test(phrase) && !isOtherId && !isGeneric;
}

export function titleCase(phrase: string): string {
  return phrase.toLowerCase().replaceAll(/(?<=^|[\s-])\p{L}/gu, (letter) => letter.toUpperCase());
}

export function domainOf(email: string | null): string | undefined {
  return email?.toLowerCase().split("@")[1];
}

export function isSameName(phrase: string, name: string | null): boolean {
  return name !== null && coreOf(phrase).join("") === coreOf(name).join("");
}

/** With the legal form too, which tells "Acme GmbH" from "Acme Inc". */
export function isExactName(phrase: string, name: string | null): boolean {
  return name !== null && wordsOf(phrase).join("") === wordsOf(name).join("");
}

/** "Acme" may be either "Acme GmbH" or "Acme Inc", but those two are different companies. */
export function mayBeOneCompany(name: string, other: string | null): boolean {
  // By its initial, since "Ltd" is also written "Limited".
  const formOf = (one: string): string | undefined =>
    wordsOf(one).findLast((word) => !coreOf(one).includes(word) && LEGAL_FORMS.has(word))?.[0];
  const [form, otherForm] = [formOf(name), formOf(other ?? "")];
  return isSameName(name, other) && (!form || !otherForm || form === otherForm);
}

export function startsName(phrase: string, name: string | null): boolean {
  return name !== null && `${coreOf(name).join(" ")} `.startsWith(`${coreOf(phrase).join(" ")} `);
}

/** "Juniper Labs" names juniperlabs.io, juniper-labs.co.uk and eu.juniperlabs.com. */
export function namesDomain(phrase: string, email: string | null): boolean {
  const domain = domainOf(email) ?? "";
  const owner = /(?:^|\.)([^.]+)\.(?:(?:ac|co|com|edu|gov|ne|net|or|org)\.[a-z]{2}|[^.]+)$/.exec(domain)?.[1];
  if (!owner || MAIL_PROVIDERS.has(owner)) return false;
  const label = owner.replaceAll("-", "");
  return phrase.toLowerCase() === domain || coreOf(phrase).join("") === label || wordsOf(phrase).join("") === label;
}

/** What an address at this name's domain would contain. */
export function domainHints(phrase: string): string[] {
  if (/^[\w-]+(\.[\w-]+)+$/.test(phrase)) return [`@${phrase.toLowerCase()}`];
  const labels = new Set([coreOf(phrase).join(""), coreOf(phrase).join("-")]);
  return [...labels].filter((label) => !MAIL_PROVIDERS.has(label)).map((label) => `@${label}.`);
}

export function isPartOf(phrase: string, longer: string): boolean {
  const [part, whole] = [wordsOf(phrase).join(" "), wordsOf(longer).join(" ")];
  return part !== whole && ` ${whole} `.includes(` ${part} `);
}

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

type Linked = { kind: "contact" | "conversation" | "company"; id: string };

export function contactUrl({ appUrl, appId }: Identity, id: string): string {
  return `${appUrl}/a/apps/${appId}/users/${id}/all-conversations`;
}

export function conversationUrl({ appUrl, appId }: Identity, id: string): string {
  return `${appUrl}/a/inbox/${appId}/inbox/conversation/${id}`;
}

function readIntercomLink({ hostname, pathname }: URL): Linked | undefined {
  if (!/^app(\.(eu|au))?\.intercom\.(com|io)$/.test(hostname)) return undefined;
  // A team's number can come first in the path.
  const conversation = /\/conversations?\/(\d+)/.exec(pathname)?.[1];
  if (conversation) return { kind: "conversation", id: conversation };
  const [, kind, id] = /\/(users|contacts|companies)\/([0-9a-f]{24})\b/.exec(pathname) ?? [];
  return id ? { kind: kind === "companies" ? "company" : "contact", id } : undefined;
}
