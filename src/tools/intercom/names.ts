import { wordSet } from "../../base/text.ts";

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

export function isSearchable(phrase: string): boolean {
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

export function startsName(phrase: string, name: string | null): boolean {
  return name !== null && `${coreOf(name).join(" ")} `.startsWith(`${coreOf(phrase).join(" ")} `);
}

/** "Juniper Labs" names juniperlabs.io, juniper-labs.co.uk and eu.juniperlabs.com. */
export function namesDomain(phrase: string, email: string | null): boolean {
  const domain = domainOf(email) ?? "";
  const owner = /([^.]+)\.(?:(?:ac|co|com|edu|gov|ne|net|or|org)\.[a-z]{2}|[^.]+)$/.exec(domain)?.[1];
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
