import { setTimeout as sleep } from "node:timers/promises";
import { buttonsIn, displayBlocks, type KitBlock, type View } from "./block-kit.ts";

interface SlackUser {
  id: string;
  team_id: string;
  real_name: string;
  tz?: string;
  profile: { email?: string };
  enterprise_user?: { teams: string[] };
  deleted?: boolean;
  is_admin?: boolean;
  is_bot?: boolean;
  is_restricted?: boolean;
  is_ultra_restricted?: boolean;
  is_stranger?: boolean;
}

export interface SlackChannel {
  id: string;
  name: string;
  /** With no list, every user is in it. */
  members?: string[];
  is_private?: boolean;
  is_mpim?: boolean;
  is_ext_shared?: boolean;
  is_pending_ext_shared?: boolean;
}

/** In the shapes that Slack's API gives. A test may change it while the stand-in runs. */
export interface SlackData {
  teamId: string;
  bot: { userId: string; botId: string };
  /** The time of the first message. */
  startsAt: string;
  users: SlackUser[];
  channels: SlackChannel[];
  userGroups: { id: string; handle: string; users: string[] }[];
  /** The scopes that the app was installed with. With no list it has them all. */
  scopes?: string[];
}

export function demoSlackData(): SlackData {
  const teamId = "T0TEAM";
  const user = (id: string, name: string, email: string, rest: Partial<SlackUser> = {}): SlackUser => ({
    id,
    team_id: teamId,
    real_name: name,
    tz: "America/New_York",
    profile: { email },
    ...rest,
  });
  return {
    teamId,
    bot: { userId: "U0KNACK", botId: "B0KNACK" },
    startsAt: "2026-11-05T10:00:00Z",
    users: [
      user("U0MAYA", "Maya", "maya@team.example"),
      user("U0SAM", "Sam", "sam@team.example", { tz: "Europe/London" }),
      user("U0OLIVE", "Olive", "olive@team.example", { is_admin: true }),
      user("U0GUEST", "Gus", "gus@agency.example", { is_restricted: true }),
      user("U0OUTSIDER", "Otto", "otto@partner.example", { team_id: "T0PARTNER" }),
      { id: "U0KNACK", team_id: teamId, real_name: "Knack", profile: {}, is_bot: true },
    ],
    channels: [
      { id: "C0SUPPORT", name: "support" },
      { id: "C0GENERAL", name: "general" },
      { id: "C0PRIVATE", name: "finance", is_private: true, members: ["U0MAYA", "U0OLIVE"] },
      { id: "C0SHARED", name: "partners", is_ext_shared: true },
      {
        id: "C0GROUPDM",
        name: "mpdm-maya--sam--knack-1",
        is_private: true,
        is_mpim: true,
        members: ["U0MAYA", "U0SAM"],
      },
    ],
    userGroups: [{ id: "S0BILLING", handle: "billing", users: ["U0SAM", "U0OLIVE"] }],
  };
}

export interface StoredMessage {
  channel: string;
  ts: string;
  thread_ts?: string | undefined;
  user: string;
  bot_id?: string;
  text: string;
  blocks?: KitBlock[] | undefined;
  metadata?: unknown;
  edited?: { user: string; ts: string };
  reactions: string[];
}

export type OpenView = View & { id: string };

/** All that has happened in the stand-in. */
export class Workspace {
  readonly data: SlackData;
  readonly messages: StoredMessage[] = [];
  readonly ephemerals: (StoredMessage & { to: string })[] = [];
  readonly triggers = new Map<string, { user: string; expiresAt: number }>();
  readonly forms = new Map<string, OpenView>();
  readonly homes = new Map<string, OpenView>();
  #second: number;
  #posts = 0;

  constructor(data: SlackData) {
    this.data = data;
    this.#second = Date.parse(data.startsAt) / 1000 - 1;
  }

  /** Only people move the clock, so their timestamps do not depend on how much the bot has posted meanwhile. */
  nextPersonTs(): string {
    this.#posts = 0;
    return `${++this.#second}.000000`;
  }

  nextBotTs(): string {
    return `${this.#second}.${String(++this.#posts).padStart(6, "0")}`;
  }

  find(channel: string | undefined, ts: string | undefined): StoredMessage | undefined {
    return this.messages.findLast((message) => message.ts === ts && message.channel === channel);
  }

  thread(channel: string | undefined, ts: string | undefined): StoredMessage[] {
    return this.messages.filter((message) => (message.thread_ts ?? message.ts) === ts && message.channel === channel);
  }
}

export function dmOf(user: string): string {
  return `D${user.slice(1)}`;
}

/** Points at a message, and through it at its thread. */
export interface At {
  channel: string;
  ts: string;
  thread: string;
}

export interface Page {
  text: string;
  buttons: string[];
}

/** `to` marks a message that only one person sees. */
export type SeenMessage = StoredMessage & { to?: string };

/** What people see, oldest first. */
export interface Screen {
  home(user: string): Page | undefined;
  seenBy(user: string, channel: string): SeenMessage[];
  homeBlocks(user: string): KitBlock[];
  openForm(user: string): OpenView | undefined;
}

const LONGEST_WAIT_MS = 30_000;

export async function waitFor<T>(what: string, look: () => T | undefined): Promise<T> {
  for (const deadline = Date.now() + LONGEST_WAIT_MS; Date.now() < deadline; await sleep(5)) {
    const found = look();
    if (found !== undefined) return found;
  }
  throw new Error(`The Slack stand-in waited in vain for ${what}.`);
}

export function pageOf(blocks: KitBlock[]): Page {
  return { text: displayBlocks(blocks), buttons: buttonsIn(blocks).map((button) => button.text.text) };
}

export function createScreen(workspace: Workspace): Screen {
  return {
    seenBy: (user, channel) =>
      [...workspace.messages, ...workspace.ephemerals.filter(({ to }) => to === user)]
        .filter((message) => message.channel === channel)
        .sort((a, b) => a.ts.localeCompare(b.ts)),
    homeBlocks: (user) => workspace.homes.get(user)?.blocks ?? [],
    openForm: (user) => workspace.forms.get(user),
    home(user): Page | undefined {
      const view = workspace.homes.get(user);
      return view && pageOf(view.blocks);
    },
  };
}
