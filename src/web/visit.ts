import type { html } from "hono/html";
import type { HomeContext } from "../inbox/home.ts";
import type { Visibility } from "../library/visibility.ts";

/** Markup. Whatever is put into an `html` template is escaped, unless it is markup itself. */
export type Html = ReturnType<typeof html>;

/** One request by someone who is signed in. */
export interface Visit extends HomeContext {
  visibility: Visibility;
  /** The console's path behind a proxy, or "". Every link starts with it. */
  base: string;
  /** The page's own path, without `base`. */
  path: string;
  /** Every form carries it. */
  csrfToken: string;
}

export interface Page {
  title: string;
  body: Html;
  /** Reloads every second, while something is under way. */
  isLive?: boolean;
}

export interface Tab {
  path: string;
  label: string;
}

export interface Env {
  Variables: { visit: Visit };
}
