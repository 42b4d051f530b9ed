// Scoring every pair of methods takes quadratic time. An index of their words finds the few pairs worth scoring.
import type { Profile } from "../../method/profile.ts";
import { indexMethod } from "./scores.ts";

const MOST_LOOK_ALIKES = 8;
/** A word that many methods use says little, so only its latest users are looked at. */
const MOST_USERS_OF_A_TERM = 30;

export interface LookAlikes<Item> {
  /** Adds a method, and gives those added before it that share the most of its rarer words. */
  add(item: Item, profile: Profile): Item[];
}

export function createLookAlikes<Item>(): LookAlikes<Item> {
  const usersOf = new Map<string, Item[]>();
  return {
    add(item: Item, profile: Profile): Item[] {
      const shared = new Map<Item, number>();
      for (const term of indexMethod(profile).terms) {
        const users = usersOf.get(term) ?? [];
        for (const user of users.slice(-MOST_USERS_OF_A_TERM))
          shared.set(user, (shared.get(user) ?? 0) + 1 / users.length);
        users.push(item);
        usersOf.set(term, users);
      }
      const closest = [...shared].sort(([, a], [, b]) => b - a).slice(0, MOST_LOOK_ALIKES);
      return closest.map(([user]) => user);
    },
  };
}
