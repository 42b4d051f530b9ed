import { causeOf, type Log } from "../base/log.ts";
import type { Person } from "../base/task.ts";
import type { Members } from "../library/visibility.ts";
import type { SlackDirectory } from "../slack/directory.ts";
import type { Intercom } from "../tools/intercom/index.ts";
import type { Admin } from "../tools/intercom/records.ts";
import { cached } from "../tools/cached.ts";

const TTL_MS = 5 * 60_000;

/** Slack's members, each with the Intercom teams of the teammate who has their address. */
export function createMembers(
  directory: SlackDirectory | undefined,
  intercom: Intercom | undefined,
  log: Log,
): Members {
  // Being in no team can only narrow what a person sees, so an outage there need not shut them out.
  const teammates = cached(TTL_MS, async () =>
    intercom?.listAdmins().catch((error: unknown) => {
      log.warn({ cause: causeOf(error) }, "going on without Intercom's teams");
    }),
  );
  async function seatOf(person: Person | undefined): Promise<Admin | undefined> {
    const address = person?.email?.toLowerCase();
    return address ? (await teammates())?.find(({ email }) => email?.toLowerCase() === address) : undefined;
  }
  return {
    async person(id) {
      const person = await directory?.person(id);
      return person && { ...person, intercomTeams: (await seatOf(person))?.team_ids ?? [] };
    },
    isInIntercom: async (person) => (await seatOf(person)) !== undefined,
    dmOf: async (id) => (await directory?.dmOf(id)) ?? id,
    channelsOf: async (id) => (await directory?.channelsOf(id)) ?? new Map(),
    userGroups: async () => (await directory?.userGroups()) ?? new Map(),
  };
}
