import { dmOf, type SlackChannel, type StoredMessage, type Workspace } from "./workspace.ts";
import type { At } from "./screen.ts";
import type { Payload, Transport } from "./transport.ts";

interface Saying {
  user: string;
  channel: string;
  /** As typed. "@Knack" and "@Sam" become mentions, and addresses and URLs become links. */
  text: string;
  thread?: string | undefined;
  /** Laid over the message as Slack sends it: a subtype, files, attachments, a bot's id, or raw markup as `text`. */
  extra?: Record<string, unknown>;
}

/** What people write. Each call resolves once the app has acknowledged every event that it caused. */
export interface Talk {
  say(saying: Saying): Promise<At>;
  /** Starts a thread with "@Knack `text`". */
  mention(user: string, channel: string, text: string): Promise<At>;
  reply(user: string, to: At, text: string): Promise<At>;
  dm(user: string, text: string): Promise<At>;
  edit(at: At, text: string): Promise<void>;
  /** Sends the message's events again, as Slack does after a late acknowledgement. */
  redeliver(at: At): Promise<void>;
}

const LINKS = /(https?:\/\/\S*[^\s.,;:!?)])|([\w.+-]+@[\w-]+(?:\.[\w-]+)+)|(?<!\w)@(\w+)/g;

function typeOf(channel: SlackChannel | undefined): string {
  if (!channel) return "im";
  if (channel.is_mpim) return "mpim";
  return channel.is_private ? "group" : "channel";
}

export function createTalk(workspace: Workspace, transport: Transport): Talk {
  const { data } = workspace;
  const sent = new Map<string, Payload[]>();

  function toMarkup(typed: string): string {
    const escaped = typed.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
    return escaped.replaceAll(LINKS, (whole, url?: string, email?: string, name?: string) => {
      if (url) return `<${url}>`;
      if (email) return `<mailto:${email}|${email}>`;
      const user = data.users.find(({ real_name }) => real_name.split(" ")[0] === name);
      return user ? `<@${user.id}>` : whole;
    });
  }

  /** A mention in a channel arrives twice: as `app_mention`, which has no `channel_type`, and as `message`. */
  function eventsFor(message: StoredMessage, asMessage: object = message): Payload[] {
    const channel = data.channels.find(({ id }) => id === message.channel);

    const teams = channel?.is_ext_shared && { user_team: data.users.find(({ id }) => id === message.user)?.team_id };
    const events = [
      ...(channel && message.text.includes(`<@${data.bot.userId}>`) ? [{ ...message, type: "app_mention" }] : []),
      { ...asMessage, type: "message", channel_type: typeOf(channel) },
    ];
    return events.map((event) => ({
      type: "event_callback",
      team_id: data.teamId,
      event_id: `Ev${event.type}${message.edited?.ts ?? message.ts}`,
      is_ext_shared_channel: channel?.is_ext_shared ?? false,
      event: structuredClone({ ...teams, ...event }),
    }));
  }

  async function deliver(payloads: Payload[], retryNumber?: number): Promise<void> {
    await Promise.all(payloads.map((payload) => transport.deliver(payload, retryNumber)));
  }

  async function say({ user, channel, text, thread, extra }: Saying): Promise<At> {
    const ts = workspace.nextPersonTs();
    const message = { channel, ts, thread_ts: thread, user, text: toMarkup(text), reactions: [], ...extra };
    workspace.messages.push(message);
    const events = eventsFor(message);
    sent.set(ts, events);
    await deliver(events);
    return { channel, ts, thread: thread ?? ts };
  }

  return {
    say,
    mention: (user, channel, text) => say({ user, channel, text: `@Knack ${text}` }),
    reply: (user, { channel, thread }, text) => say({ user, channel, thread, text }),
    dm: (user, text) => say({ user, channel: dmOf(user), text }),
    async edit({ channel, ts }, text): Promise<void> {
      const message = workspace.find(channel, ts);
      if (!message) throw new Error(`There is no message ${ts} in ${channel}.`);
      const previous_message = { ...message };
      const edited = { user: message.user, ts: workspace.nextPersonTs() };
      Object.assign(message, { text: toMarkup(text), edited });
      await deliver(
        eventsFor(message, { subtype: "message_changed", channel, ts: edited.ts, message, previous_message }),
      );
    },
    redeliver: ({ ts }) => deliver(sent.get(ts) ?? [], 1),
  };
}
