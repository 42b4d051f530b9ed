import { z } from "zod";
import { KnackError } from "../base/errors.ts";
import { canonical, hashOf } from "../base/json.ts";
import { type Person, TEAM } from "../base/task.ts";
import { Scope } from "../method/profile.ts";
import type { Method } from "../store/library-records.ts";
import type { Store } from "../store/store.ts";
import { requireMethod } from "../library/methods.ts";
import { type Defaults, INTERCOM, isOwner, namedOwners, slackChannelsAmong } from "../library/scope.ts";
import type { Members } from "../library/visibility.ts";
import { changeSuite } from "../library/suite.ts";

/** Who may use a method, and who owns it. Its tools follow from its steps, and change through the gate. */
export const Access = Scope.omit({ tools: true });
export type Access = Omit<Scope, "tools">;

export const ScopeChange = z.object({
  methodId: z.string(),
  access: Access,
  /** The `accessHash` of what the owner was looking at. */
  seen: z.string(),
});
export type ScopeChange = z.infer<typeof ScopeChange>;

function accessOf({ profile }: Method): Access {
  const { tools: _tools, ...access } = profile.scope;
  return access;
}

export const accessHash = (method: Method): string => hashOf(accessOf(method)).slice(0, 16);

/** Safe to repeat. Two owners cannot overwrite each other unseen. */
export function changeScope(
  { store, policy }: { store: Store; policy: Defaults },
  { methodId, access, seen }: ScopeChange,
  owner: Person,
): Promise<Method> {
  return changeSuite(store, methodId, async (tables) => {
    const method = await requireMethod(tables, methodId);
    if (canonical(accessOf(method)) === canonical(access)) return method;
    if (!isOwner(method, owner, policy)) throw new KnackError("refused", `Only an owner of ${methodId} can do that.`);
    if (accessHash(method) !== seen)
      throw new KnackError("refused", `Someone changed the scope of ${methodId} meanwhile. Open the form again.`);
    const changed = { ...method, profile: { ...method.profile, scope: { ...method.profile.scope, ...access } } };
    await tables.methods.put(methodId, changed);
    // A folder that waits for approval carries the old scope, and would bring it back.
    for (const verdict of await tables.verdicts.list({ method_id: methodId, state: "waiting" })) {
      const reasons = ["The scope changed while this was waiting, so it has to be proposed again."];
      if (verdict.candidate.profile && verdict.approvedBy)
        throw new KnackError("refused", `I am checking an approved change to ${methodId}. Try again in a moment.`);
      if (verdict.candidate.profile) await tables.verdicts.put(verdict.id, { ...verdict, state: "stale", reasons });
    }
    return changed;
  });
}

/** A scope in words. A channel that the reader is not in goes by its id. */
export async function describeAccess(
  method: Method,
  { policy, members }: { policy: Defaults; members: Members },
  reader: Person,
): Promise<{ users: string; owners: string }> {
  const { channels: own, userGroups, intercomTeams } = method.profile.scope;
  const [channelNames, handles] = await Promise.all([members.channelsOf(reader.id), members.userGroups()]);
  const named = (ids: string[], names: Map<string, string>, mark: string): string =>
    ids.map((id) => (names.has(id) ? mark + names.get(id) : id)).join(", ");
  const channels = own.length > 0 ? slackChannelsAmong(own) : policy.channels;
  const who = userGroups.length > 0 ? named(userGroups, handles, "@") : "everyone";
  const inSlack = `${who} in ${channels.length > 0 ? named(channels, channelNames, "#") : "Slack"}`;
  const isSlackShut = own.length > 0 ? channels.length === 0 : intercomTeams.length > 0 && userGroups.length === 0;
  const inIntercom =
    (own.length === 0 || own.includes(INTERCOM)) && (isSlackShut ? `${who} in Intercom` : "in Intercom");
  const ways = [
    !isSlackShut && inSlack,
    intercomTeams.length > 0 ? `Intercom team ${intercomTeams.join(", ")}` : inIntercom,
  ];
  const users = ways.filter(Boolean).join(" and ") || "the command line alone";
  const owners = await Promise.all(
    namedOwners(method, policy).map(async (id) => (id.includes("@") ? id : ((await members.person(id))?.name ?? id))),
  );
  return {
    users: method.audience === TEAM ? users : "those who were there when it was taught",
    owners: owners.join(", ") || "the workspace's admins",
  };
}
