import { z } from "zod";
import { buttonsIn, type KitBlock, stateOf } from "./block-kit.ts";
import type { Payload, Transport } from "./transport.ts";
import {
  type At,
  dmOf,
  type Page,
  pageOf,
  type SlackChannel,
  type SlackData,
  type StoredMessage,
  waitFor,
  type Workspace,
} from "./workspace.ts";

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
}

const LINKS = /(https?:\/\/\S*[^\s.,;:!?)])|(?<![\w.+-])([\w.+-]+@[\w-]+(?:\.[\w-]+)+)|(?<!\w)@(\w+)/g;

function typeOf(channel: SlackChannel | undefined): string {
  if (!channel) return "im";
  if (channel.is_mpim) return "mpim";
  return channel.is_private ? "group" : "channel";
}

export function toMarkup(data: SlackData, typed: string): string {
  const escaped = typed.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  return escaped.replaceAll(LINKS, (whole, url?: string, email?: string, name?: string) => {
    if (url) return `<${url}>`;
    if (email) return `<mailto:${email}|${email}>`;
    const user = data.users.find(({ real_name }) => real_name.split(" ")[0] === name);
    return user ? `<@${user.id}>` : whole;
  });
}

/** A mention in a channel arrives twice: as `app_mention`, which has no `channel_type`, and as `message`. */
export function eventsFor(data: SlackData, message: StoredMessage, asMessage: object = message): Payload[] {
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

export function createTalk(workspace: Workspace, transport: Transport): Talk {
  const { data } = workspace;

  async function say({ user, channel, text, thread, extra }: Saying): Promise<At> {
    const ts = workspace.nextPersonTs();
    const message = { channel, ts, thread_ts: thread, user, text: toMarkup(data, text), reactions: [], ...extra };
    workspace.messages.push(message);
    await Promise.all(eventsFor(data, message).map((payload) => transport.deliver(payload)));
    return { channel, ts, thread: thread ?? ts };
  }

  return {
    say,
    mention: (user, channel, text) => say({ user, channel, text: `@Knack ${text}` }),
    reply: (user, { channel, thread }, text) => say({ user, channel, thread, text }),
  };
}

/** What people click. Each call resolves once the app has acknowledged it. */
export interface Clicks {
  /**
   * Clicks the button on that very message if it has one, or else on the newest message of its thread that does.
   * `value` tells buttons with one label apart.
   */
  click(user: string, at: At | "home", label: string, value?: string): Promise<void>;
  /**
   * Fills in the open form and sends it. A field is named by its label, or by its key ("seats", "comment").
   * Resolves to the problems that Slack would show, by label.
   */
  submit(user: string, typed: Record<string, string>): Promise<Record<string, string>>;
  closeForm(user: string): void;
  /** Waits for the app to publish the view. */
  openHome(user: string): Promise<Page>;
}

const TRIGGER_LIFE_MS = 3000;
const FormReply = z.object({ errors: z.record(z.string(), z.string()).default({}) }).prefault({});

export function createClicks(workspace: Workspace, transport: Transport): Clicks {
  const { data } = workspace;
  const by = (id: string): object => ({ team: { id: data.teamId }, user: { id } });

  /** Where the user could click, likeliest first, each with what Slack says of the place. */
  function placesAt(user: string, at: At | "home"): { blocks?: KitBlock[] | undefined; context: object }[] {
    if (at === "home") {
      const view = workspace.homes.get(user);
      return [{ blocks: view?.blocks, context: { container: { type: "view", view_id: view?.id }, view } }];
    }
    const ephemerals = workspace.ephemerals.filter(
      ({ to, channel, ts, thread_ts }) => to === user && channel === at.channel && (thread_ts ?? ts) === at.thread,
    );
    return [...workspace.thread(at.channel, at.thread), ...ephemerals]
      .sort((a, b) => Number(b.ts === at.ts) - Number(a.ts === at.ts) || b.ts.localeCompare(a.ts))
      .map((message) => {
        const { ts, thread_ts, blocks } = message;
        const container = { type: "message", message_ts: ts, thread_ts, is_ephemeral: "to" in message };
        return {
          blocks,
          context: { channel: { id: at.channel }, container, ...(!container.is_ephemeral && { message }) },
        };
      });
  }

  return {
    async click(user, at, label, value): Promise<void> {
      for (const { blocks = [], context } of placesAt(user, at)) {
        const button = buttonsIn(blocks).find((one) => one.text.text === label && (!value || one.value === value));
        if (!button) continue;
        const action_ts = workspace.nextPersonTs();
        workspace.forms.delete(user);
        workspace.triggers.set(action_ts, { user, expiresAt: Date.now() + TRIGGER_LIFE_MS });
        const actions = [{ ...button, block_id: "actions", action_ts }];
        await transport.deliver({ type: "block_actions", ...by(user), ...context, trigger_id: action_ts, actions });
        return;
      }
      throw new Error(`There is no "${label}" button there.`);
    },
    async submit(user, typed): Promise<Record<string, string>> {
      const view = await waitFor("a form", () => workspace.forms.get(user));
      const inputs = view.blocks.filter((block) => block.type === "input");
      for (const [name, value] of Object.entries(typed)) {
        const field = inputs.find(({ label, block_id }) => label.text === name || block_id.split(":").at(-1) === name);
        if (!field) throw new Error(`The form has no field "${name}".`);
        field.element.initial_value = value;
      }
      const values = inputs.map(({ block_id, element }) => [block_id, { [element.action_id]: stateOf(element) }]);
      const filled = { ...view, state: { values: Object.fromEntries(values) } };
      const { errors } = FormReply.parse(
        await transport.deliver({ type: "view_submission", ...by(user), view: filled }),
      );
      if (Object.keys(errors).length === 0) workspace.forms.delete(user);
      const labelOf = (id: string): string => inputs.find(({ block_id }) => block_id === id)?.label.text ?? id;
      return Object.fromEntries(Object.entries(errors).map(([id, problem]) => [labelOf(id), problem]));
    },
    closeForm: (user) => void workspace.forms.delete(user),
    async openHome(user): Promise<Page> {
      workspace.homes.delete(user);
      const event_ts = workspace.nextPersonTs();
      const event = { type: "app_home_opened", user, channel: dmOf(user), tab: "home", event_ts };
      await transport.deliver({ type: "event_callback", team_id: data.teamId, event_id: `Ev${event_ts}`, event });
      return pageOf((await waitFor("App Home", () => workspace.homes.get(user))).blocks);
    },
  };
}
