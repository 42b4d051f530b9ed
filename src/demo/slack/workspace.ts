import type { KitBlock, View } from "./block-kit.ts";
import type { SlackData } from "./data.ts";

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
