import type { WebClient } from "@slack/web-api";
import { z } from "zod";
import type { Person } from "../base/task.ts";
import { oneLine } from "../base/text.ts";
import type { Members } from "../library/scope.ts";
import { cached } from "../tools/cached.ts";
import { type Identity, isRefusal, Paged, pagesOf, type Slack, SlackError } from "../tools/slack/client.ts";

/** Knows only the workspace's full members: a guest, an outsider, a bot or someone who has left is undefined. */
export interface SlackDirectory extends Omit<Members, "isInIntercom"> {
  findByEmail(email: string): Promise<Person | undefined>;
  admins(): Promise<Person[]>;
}

const flag = z.boolean().nullish();
const User = z.object({
  id: z.string(),
  team_id: z.string().nullish(),
  name: z.string().nullish(),
  real_name: z.string().nullish(),
  tz: z.string().nullish(),
  profile: z.object({ real_name: z.string().nullish(), email: z.string().nullish() }).optional(),
  enterprise_user: z.object({ teams: z.array(z.string()).optional() }).optional(),
  deleted: flag,
  is_admin: flag,
  is_owner: flag,
  is_bot: flag,
  is_restricted: flag,
  is_ultra_restricted: flag,
  is_stranger: flag,
});
type User = z.infer<typeof User>;

const UserPage = Paged.extend({ members: z.array(User) });
const ChannelPage = Paged.extend({
  channels: z.array(z.object({ id: z.string(), name: z.string().nullish(), is_ext_shared: flag })),
});
const Groups = z.object({
  usergroups: z
    .array(z.object({ id: z.string(), handle: z.string().nullish(), users: z.array(z.string()).default([]) }))
    .default([]),
});
type Group = z.infer<typeof Groups>["usergroups"][number];

const TTL_MS = 5 * 60_000;
const CHANNELS_TTL_MS = 60_000;
const NOBODY = /^(users?_not_found|user_not_visible)$/;

/** `is_stranger` marks only some outsiders, so the team decides. */
function isFullMember(user: User, { team_id }: Identity): boolean {
  const isOurs = user.team_id === team_id || Boolean(user.enterprise_user?.teams?.includes(team_id));
  const isGuest = user.is_restricted || user.is_ultra_restricted;
  const isBot = user.is_bot || user.id === "USLACKBOT";
  return isOurs && !isGuest && !isBot && !user.is_stranger && !user.deleted;
}

function toPerson(user: User, groups: Group[]): Person {
  return {
    id: user.id,
    name: oneLine(user.real_name || user.profile?.real_name || user.name || user.id),
    email: user.profile?.email || null,
    timeZone: user.tz || null,
    isAdmin: Boolean(user.is_admin || user.is_owner),
    userGroups: groups.filter(({ users }) => users.includes(user.id)).map(({ id }) => id),
    intercomTeams: [],
  };
}

export function createSlackDirectory(slack: Slack): SlackDirectory {
  const groups = cached(TTL_MS, async () => {
    try {
      const reply = await slack.call("read Slack's user groups", Groups, (web) =>
        web.usergroups.list({ include_users: true }),
      );
      return reply.usergroups;
    } catch (error) {
      // Free workspaces have no user groups. Being in none can only narrow what a person may do.
      if (isRefusal(error)) return [];
      throw error;
    }
  });

  async function members(found: Promise<User[]>): Promise<Person[]> {
    const [users, self, allGroups] = await Promise.all([found, slack.identity(), groups()]);
    return users.filter((user) => isFullMember(user, self)).map((user) => toPerson(user, allGroups));
  }

  async function lookUp(request: (web: WebClient) => Promise<unknown>): Promise<User[]> {
    try {
      return [(await slack.call("look up a person in Slack", z.object({ user: User }), request)).user];
    } catch (error) {
      if (error instanceof SlackError && NOBODY.test(error.code ?? "")) return [];
      throw error;
    }
  }

  async function listAdmins(): Promise<User[]> {
    const admins: User[] = [];
    const pages = pagesOf((cursor) =>
      slack.call("list Slack's admins", UserPage, (web) => web.users.list({ cursor, limit: 500 })),
    );
    for await (const page of pages) admins.push(...page.members.filter((user) => user.is_admin || user.is_owner));
    return admins;
  }

  /** Slack lists a private channel only if Knack is in it too. */
  async function listChannels(user: string): Promise<Map<string, string>> {
    const names = new Map<string, string>();
    if ((await byId(user)).length === 0) return names;
    const pages = pagesOf((cursor) =>
      slack.call("list a person's channels", ChannelPage, (web) =>
        web.users.conversations({ user, cursor, limit: 200, types: "public_channel,private_channel,mpim" }),
      ),
    );
    for await (const { channels } of pages)
      for (const { id, name, is_ext_shared } of channels) if (!is_ext_shared) names.set(id, name ?? id);
    return names;
  }

  const byId = cached(TTL_MS, (user) => members(lookUp((web) => web.users.info({ user }))));
  const byEmail = cached(TTL_MS, (email) => members(lookUp((web) => web.users.lookupByEmail({ email }))));
  return {
    person: async (id) => (await byId(id))[0],
    findByEmail: async (email) => (await byEmail(email.trim().toLowerCase()))[0],
    admins: cached(TTL_MS, () => members(listAdmins())),
    dmOf: (id) => slack.conversation(id),
    channelsOf: cached(CHANNELS_TTL_MS, listChannels),
    userGroups: async () => new Map((await groups()).map(({ id, handle }) => [id, handle ?? id])),
  };
}
