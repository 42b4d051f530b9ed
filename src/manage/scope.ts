import { z } from "zod";
import { KnackError } from "../base/errors.ts";
import { canonical, hashOf } from "../base/json.ts";
import { type Person, TEAM } from "../base/task.ts";
import { requireOwner } from "../learn/decisions.ts";
import { changeLibrary } from "../library/change.ts";
import { accessOf } from "../library/history.ts";
import { requireMethod } from "../library/methods.ts";
import { type Defaults, INTERCOM, isOwner, type Members, namedOwners, slackChannelsAmong } from "../library/scope.ts";
import { Access, type Method } from "../store/library-records.ts";
import type { Workplace } from "../work/workplace.ts";
import { changeMethod } from "./methods.ts";

export const ScopeChange = z.object({
  methodId: z.string(),
  access: Access,
  /** The `accessHash` of what the owner was looking at. */
  seen: z.string(),
});
export type ScopeChange = z.infer<typeof ScopeChange>;

export const accessHash = (method: Method): string => hashOf(accessOf(method)).slice(0, 16);

/** Safe to repeat. Two owners cannot overwrite each other unseen. */
export function changeScope(knack: Workplace, { methodId, access, seen }: ScopeChange, owner: Person): Promise<Method> {
  return changeLibrary(knack, methodId, owner, (change) =>
    changeMethod(change, (method) => {
      if (canonical(accessOf(method)) === canonical(access)) return method;
      if (!isOwner(method, owner, knack.policy))
        throw new KnackError("refused", `Only an owner of ${methodId} can do that.`);
      if (accessHash(method) !== seen)
        throw new KnackError("refused", `Someone changed the scope of ${methodId} meanwhile. Open the form again.`);
      return { ...method, profile: { ...method.profile, scope: { ...method.profile.scope, ...access } } };
    }),
  );
}

/** Reverses the change of scope that an entry in the history tells of. */
export async function restoreScope(knack: Workplace, entryId: string, owner: Person): Promise<void> {
  const { methodId, scope } = await knack.store.history.require(entryId);
  await requireOwner(knack, methodId, owner);
  const method = await requireMethod(knack.store, methodId);
  if (!scope) throw new KnackError("refused", "That entry is no change of scope.");
  if (canonical(accessOf(method)) !== canonical(scope.after))
    throw new KnackError("refused", `That is out of date: the scope of ${methodId} has changed since.`);
  await changeScope(knack, { methodId, access: scope.before, seen: accessHash(method) }, owner);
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
