import { stemmer } from "stemmer";
import type { Profile } from "../../method/profile.ts";
import type { Embedder } from "../../model/types.ts";
import { GRAMMAR } from "../inputs/english.ts";
import { findNames } from "../inputs/names.ts";
import { proseOf, tokenize } from "../inputs/tokens.ts";

export type Route =
  | { kind: "routed"; methodId: string }
  | { kind: "unsure"; methodIds: string[] }
  | { kind: "declined" };

export interface Router {
  route(text: string, methods: Profile[]): Promise<Route>;
}

function termsOf(text: string): Set<string> {
  const names = findNames(text).filter((name) => name.strength === "firm");
  const words = tokenize(proseOf(text)).filter((_, at) => !names.some(({ span }) => span[0] <= at && at < span[1]));
  return new Set(words.filter((word) => !GRAMMAR.has(word.lower)).map((word) => stemmer(word.lower)));
}

function overlap(a: Set<string>, b: Set<string>): number {
  return a.intersection(b).size / Math.sqrt(a.size * b.size || 1);
}

export function similarity(a: Profile, b: Profile): number {
  return overlap(termsOf(a.routing.examples.join("\n")), termsOf(b.routing.examples.join("\n")));
}

export function createRouter(_options: { embedder?: Embedder | null | undefined } = {}): Router {
  return {
    async route(text, methods) {
      const terms = termsOf(text);
      const nearest = (texts: string[]): number => Math.max(0, ...texts.map((one) => overlap(terms, termsOf(one))));
      const [best] = methods
        .map(({ id, description, routing }) => {
          const score = nearest([description, ...routing.examples]);
          return { id, score: score > nearest(routing.declines) ? score : 0 };
        })
        .sort((a, b) => b.score - a.score);
      return best && best.score >= 0.4 ? { kind: "routed", methodId: best.id } : { kind: "declined" };
    },
  };
}
