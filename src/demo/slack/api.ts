import { z } from "zod";
import { KitBlock, View } from "./block-kit.ts";
import { dmOf, type StoredMessage, type Workspace } from "./workspace.ts";

type Args = Record<string, string | undefined>;

class Refusal extends Error {}

function refuse(code: string): never {
  throw new Refusal(code);
}

/** From each method's page at docs.slack.dev/reference/methods. Those on conversations are given for a public channel. */
const SCOPES: Record<string, string> = {
  "chat.postEphemeral": "chat:write",
  "chat.postMessage": "chat:write",
  "chat.update": "chat:write",
  "conversations.history": "channels:history",
  "conversations.info": "channels:read",
  "conversations.open": "im:write",
  "conversations.replies": "channels:history",
  "reactions.add": "reactions:write",
  "reactions.remove": "reactions:write",
  "usergroups.list": "usergroups:read",
  "users.conversations": "channels:read",
  "users.info": "users:read",
  "users.list": "users:read",
  "users.lookupByEmail": "users:read.email",
};

const MOST_BLOCKS = 50;
/** Unpublished: see slackapi/bolt-js#2509. */
const MOST_BLOCK_CHARS = 13_200;
const MOST_UPDATE_CHARS = 4000;
const Metadata = z.object({ event_type: z.string().regex(/^\w+$/), event_payload: z.record(z.string(), z.unknown()) });

function contentOf({ text = "", blocks, metadata }: Args): Pick<StoredMessage, "text" | "blocks" | "metadata"> {
  if (!text && !blocks) refuse("no_text");
  if (blocks && blocks.length > MOST_BLOCK_CHARS) refuse("msg_blocks_too_long");
  const Blocks = z.array(KitBlock).max(MOST_BLOCKS);
  return {
    text,
    blocks: blocks ? (Blocks.safeParse(JSON.parse(blocks)).data ?? refuse("invalid_blocks")) : undefined,
    metadata: Metadata.safeParse(JSON.parse(metadata ?? "null")).data,
  };
}

function viewOf({ view = "null" }: Args): View {
  return View.safeParse(JSON.parse(view)).data ?? refuse("invalid_arguments");
}

function pageOf<T>(name: string, all: T[], { cursor, limit }: Args): object {
  const start = Number(cursor ?? 0);
  const end = start + Number(limit ?? 100);
  return { [name]: all.slice(start, end), response_metadata: { next_cursor: end < all.length ? String(end) : "" } };
}

function createMethods(workspace: Workspace): Record<string, (args: Args) => object> {
  const { data, messages } = workspace;
  const bot = { user: data.bot.userId, bot_id: data.bot.botId };
  const userOf = (id?: string) => data.users.find((user) => user.id === id) ?? refuse("user_not_found");
  const messageAt = (channel?: string, ts?: string) => workspace.find(channel, ts) ?? refuse("message_not_found");

  function channelOf(id: string | undefined): { id: string } {
    if (id && data.users.some((user) => dmOf(user.id) === id)) return { id };
    return data.channels.find((channel) => channel.id === id) ?? refuse("channel_not_found");
  }

  function compose(args: Args): StoredMessage {
    const place = { channel: channelOf(args.channel).id, thread_ts: args.thread_ts };
    return { ...bot, ...place, ...contentOf(args), ts: workspace.nextBotTs(), reactions: [] };
  }

  function history(all: StoredMessage[], args: Args): object {
    const shown = all.map(({ metadata, reactions, ...message }) => ({
      ...message,
      reactions: reactions.map((name) => ({ name })),
      ...(args.include_all_metadata === "true" && { metadata }),
    }));
    return pageOf("messages", shown, args);
  }

  return {
    "auth.test": () => ({ team_id: data.teamId, user_id: bot.user, bot_id: bot.bot_id }),
    "users.info": ({ user }) => ({ user: userOf(user) }),
    "users.list": (args) => pageOf("members", data.users, args),
    "users.conversations"(args) {
      const { id } = userOf(args.user);
      const joined = data.channels.filter(({ members }) => members?.includes(id) ?? true);
      return pageOf("channels", joined, args);
    },
    "users.lookupByEmail": ({ email }) => ({
      user: data.users.find(({ profile }) => profile.email?.toLowerCase() === email) ?? refuse("users_not_found"),
    }),
    "usergroups.list": ({ include_users }) => ({
      usergroups: data.userGroups.map(({ users, ...group }) => ({ ...group, ...(include_users && { users }) })),
    }),
    "conversations.info": ({ channel }) => ({ channel: channelOf(channel) }),
    "conversations.open": ({ users }) => ({ channel: { id: dmOf(userOf(users).id) } }),
    "conversations.history": (args) =>
      history(messages.filter(({ channel, thread_ts }) => channel === args.channel && !thread_ts).reverse(), args),
    "conversations.replies"(args) {
      const thread = workspace.thread(args.channel, args.ts);
      return thread.length > 0 ? history(thread, args) : refuse("thread_not_found");
    },
    "chat.postMessage"(args) {
      const message = compose(args);
      messages.push(message);
      return { channel: message.channel, ts: message.ts };
    },
    "chat.postEphemeral"(args) {
      const message = compose(args);
      workspace.ephemerals.push({ ...message, to: userOf(args.user).id });
      return { message_ts: message.ts };
    },
    "chat.update"(args) {
      const message = messageAt(args.channel, args.ts);
      if (message.user !== bot.user) refuse("cant_update_message");
      if ((args.text ?? "").length > MOST_UPDATE_CHARS) refuse("msg_too_long");
      Object.assign(message, contentOf(args));
      return { channel: message.channel, ts: message.ts };
    },
    "reactions.add"({ channel, timestamp, name = "" }) {
      const { reactions } = messageAt(channel, timestamp);
      if (reactions.includes(name)) refuse("already_reacted");
      reactions.push(name);
      return {};
    },
    "reactions.remove"({ channel, timestamp, name = "" }) {
      const { reactions } = messageAt(channel, timestamp);
      if (!reactions.includes(name)) refuse("no_reaction");
      reactions.splice(reactions.indexOf(name), 1);
      return {};
    },
    "views.open"(args) {
      const { user, expiresAt } = workspace.triggers.get(args.trigger_id ?? "") ?? refuse("invalid_trigger_id");
      if (Date.now() > expiresAt) refuse("expired_trigger_id");
      const view = { ...viewOf(args), id: `V${args.trigger_id}` };
      workspace.forms.set(user, view);
      return { view };
    },
    "views.publish"(args) {
      const { id } = userOf(args.user_id);
      const view = { ...viewOf(args), id: `VHOME${id}` };
      workspace.homes.set(id, view);
      return { view };
    },
  };
}

/** The Web API: a method's name and arguments in, the reply's body out. */
export function createApi(workspace: Workspace): (method: string, args: Args) => object {
  const methods = createMethods(workspace);
  return (method, args) => {
    const needed = SCOPES[method];
    if (needed && workspace.data.scopes?.includes(needed) === false)
      return { ok: false, error: "missing_scope", needed };
    try {
      return { ok: true, ...(methods[method] ?? refuse("unknown_method"))(args) };
    } catch (error) {
      if (error instanceof Refusal) return { ok: false, error: error.message };
      throw error;
    }
  };
}
