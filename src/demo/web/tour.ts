import type { LRUCache } from "lru-cache";
import type { Demo } from "../stage.ts";

/** The path of the workspace with the shipped methods. The story's is at the root. */
export const OPEN_BASE = "/try";

export const CAST = { U0MAYA: "Maya, in support", U0SAM: "Sam, in billing", U0OLIVE: "Olive, an owner" };
export const PANES = { channel: "#support", dm: "DMs", home: "Home tab" };
export type Pane = keyof typeof PANES;

/** Where the demo's one visitor has got to. It outlives the workspaces, which can be started afresh. */
export interface Tour {
  user: string;
  /** How many of the story's steps have been played. */
  played: number;
  /** The story's workspace has been changed by something that is no step of the story. */
  hasStrayed: boolean;
  /** What was wrong with the form that was last sent, by label. */
  problems: Record<string, string>;
  /** Where each form led that was sent lately. Sent again, it leads there and does nothing. */
  answered: LRUCache<string, string>;
  restartStory(): Promise<Demo>;
  restartOpen(): void;
}
