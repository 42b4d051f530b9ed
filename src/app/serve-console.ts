import type { App } from "./app.ts";
import { KnackError, messageOf } from "../base/errors.ts";
import { ANY_PATH } from "../base/http.ts";
import { CONSOLE_ADDRESS } from "../inbox/passes.ts";
import { listen } from "./server.ts";
import { createConsole, type Wing } from "../web/console.ts";

export interface ServedConsole extends AsyncDisposable {
  url: string;
}

/** Opens the console's own port, and notes its address in the store for whichever process gives out a link. */
export async function serveConsole(app: App, wing?: Wing): Promise<ServedConsole> {
  const { store, log } = app.knack;
  const route = { path: ANY_PATH, methods: ["GET", "HEAD", "POST"], handle: createConsole(app, app.inbox, wing) };
  const listening = await listen([route], app.settings.console, log).catch((error: Error) => {
    const remedy = "Set KNACK_CONSOLE_PORT or KNACK_CONSOLE_HOST.";
    throw new KnackError("refused", `The console cannot listen: ${messageOf(error.cause)}. ${remedy}`, {
      cause: error,
    });
  });
  const url = listening.url.replace(/\/\/(0\.0\.0\.0|\[::\]):/, "//127.0.0.1:");
  await store.marks.put(CONSOLE_ADDRESS, url).catch(async (error: unknown) => {
    // Left open, the port would keep the process from ever ending.
    await listening.close();
    throw error;
  });
  return {
    url,
    async [Symbol.asyncDispose](): Promise<void> {
      await listening.close();
      // A store that is out of reach must not hold up the stop. The next start writes the address anew.
      await store.marks.update(CONSOLE_ADDRESS, (noted) => (noted === url ? null : undefined)).catch(() => {});
    },
  };
}
