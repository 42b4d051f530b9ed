import { setTimeout as sleep } from "node:timers/promises";
import { buttonsIn, display, displayBlocks, type KitBlock, valueIn } from "./block-kit.ts";
import { dmOf, type OpenView, type StoredMessage, type Workspace } from "./workspace.ts";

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

export interface Shown extends At, Page {
  user: string;
  isFromBot: boolean;
  reactions: string[];
}

/** `to` marks a message that only one person sees. */
export type SeenMessage = StoredMessage & { to?: string };

/** What people see, as plain text, oldest first. */
export interface Screen {
  thread(at: At): Shown[];
  /** Only the bot's messages in the thread. */
  replies(at: At): Shown[];
  dms(user: string): Shown[];
  ephemerals(user: string): Shown[];
  home(user: string): Page | undefined;
  /** Waits for the form to open. Its fields are by label. */
  form(user: string): Promise<{ text: string; fields: Record<string, string> }>;
  // The same with their blocks, for a page to lay out.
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
  function show({ channel, ts, thread_ts, user, text, blocks, reactions }: StoredMessage): Shown {
    const page = blocks?.length ? pageOf(blocks) : { text: display(text), buttons: [] };
    const isFromBot = user === workspace.data.bot.userId;
    return { channel, ts, thread: thread_ts ?? ts, user, isFromBot, reactions: [...reactions], ...page };
  }
  const thread = (at: At): Shown[] => workspace.thread(at.channel, at.thread).map(show);

  return {
    thread,
    replies: (at) => thread(at).filter(({ isFromBot }) => isFromBot),
    dms: (user) => workspace.messages.filter(({ channel }) => channel === dmOf(user)).map(show),
    ephemerals: (user) => workspace.ephemerals.filter(({ to }) => to === user).map(show),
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
    async form(user) {
      const { blocks } = await waitFor("a form", () => workspace.forms.get(user));
      const inputs = blocks.filter((block) => block.type === "input");
      const fields = inputs.map(({ label, element }) => [label.text, valueIn(element)]);
      return { text: displayBlocks(blocks), fields: Object.fromEntries(fields) };
    },
  };
}
