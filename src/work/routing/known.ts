import { hash } from "node:crypto";
import { LRUCache } from "lru-cache";
import type { Profile } from "../../method/profile.ts";
import { type Passage, read, type Wording } from "./parse-request.ts";

/** What routing knows of one method. It is built once for each state of the profile. */
export interface Known {
  id: string;
  /** The same for profiles that route alike. */
  key: string;
  /** Its examples name customers, so an unfamiliar name in a request counts for nothing. */
  takesNames: boolean;
  actions: ReadonlySet<string>;
  /** The keys of its examples, unless they are among its near misses too. */
  listed: ReadonlySet<string>;
  /** Every term of its examples. */
  terms: ReadonlySet<string>;
  examples: Wording[];
  declines: Wording[];
}

/** How well a wording fits a method's examples, and each of its near misses. All reach 1 at most. */
interface Fit {
  examples: number;
  declines: number[];
}

export type Scorer = (wording: Wording, method: Known) => Fit;

const built = new LRUCache<string, Known>({ max: 2000 });

export function wordingFor({ takesNames }: Pick<Known, "takesNames">, passage: Passage): Wording {
  return takesNames ? passage.nameless : passage.literal;
}

function passagesOf(texts: string[]): Passage[] {
  return texts.map((text) => read(text).whole).filter((passage) => passage.literal.terms.size > 0);
}

function build({ id, title, description, routing }: Profile, key: string): Known {
  const examples = passagesOf(routing.examples.length > 0 ? routing.examples : [title]);
  const takesNames = examples.filter((example) => example.isAboutSomeone).length > examples.length / 5;
  const wordingOf = (passage: Passage): Wording => wordingFor({ takesNames }, passage);
  const actions = new Set(examples.flatMap((example) => example.actions));
  // "Void the November invoice" is stopped by its verb, and must not count against every talk of that invoice.
  const declines = passagesOf(routing.declines).filter((near) => near.actions.every((action) => actions.has(action)));
  const keysOf = (passages: Passage[]): Set<string> => new Set(passages.map((passage) => wordingOf(passage).key));
  const wordings = [...examples, ...passagesOf([description])].map(wordingOf);
  return {
    id,
    key,
    takesNames,
    actions,
    listed: keysOf(examples).difference(keysOf(declines)),
    terms: new Set(wordings.flatMap(({ terms }) => [...terms.keys()])),
    examples: wordings,
    declines: declines.map(wordingOf),
  };
}

export function know(profile: Profile): Known {
  const key = hash("sha1", JSON.stringify([profile.id, profile.title, profile.description, profile.routing]));
  const known = built.get(key) ?? build(profile, key);
  built.set(key, known);
  return known;
}
