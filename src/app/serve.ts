import { z } from "zod";
import { messageOf } from "../base/errors.ts";
import { closeWith } from "../base/resources.ts";
import { listenToIntercom } from "../intercom/index.ts";
import { createHealthCheck, healthRoute, probeStore, type TokenWatch } from "../ops/health.ts";
import { metricsRoute } from "../ops/metrics.ts";
import { listenForHome, listenToSlack } from "../slack/index.ts";
import type { Slack } from "../tools/slack/index.ts";
import type { App } from "./app.ts";
import { listen, serveConsole } from "./server.ts";

interface Serving extends AsyncDisposable {
  url: string;
  /** Undefined if its port could not be opened. */
  consoleUrl: string | undefined;
}

const TOKEN_TEST_EVERY_MS = 30_000;

/** Slack sends no more events once its token is revoked, so no other call would find that out. */
function keepTestingToken(slack: Slack, tokens: TokenWatch): NodeJS.Timeout {
  const test = (): Promise<unknown> => slack.call("sign in to Slack", z.unknown(), (web) => web.auth.test());
  return setInterval(() => tokens.watch("slack.token", test()), TOKEN_TEST_EVERY_MS);
}

/** Opens the ways in, and starts the workers. Disposing of it stops taking events, and leaves the app open. */
export async function serve(app: App): Promise<Serving> {
  const { settings, knack, inbox, services, directory, metrics, tokens } = app;
  const { store, log, clock, people } = knack;
  const { queue, marks } = store;
  await probeStore(store);
  await using resources = new AsyncDisposableStack();
  const reception = services.slack && directory && { slack: services.slack, directory, inbox, queue, log };
  const slack = reception && (await listenToSlack({ ...settings.slack, ...reception }));
  if (reception && slack) listenForHome(slack.app, reception, app);
  const intercom =
    services.intercom &&
    listenToIntercom({
      intercom: services.intercom,
      clientSecret: settings.intercom?.clientSecret,
      findTeammate: people.findByEmail,
      inbox,
      queue,
      marks,
      log,
      clock,
    });

  const health = createHealthCheck({ store, slack, tokens, log });
  const ownRoutes = [healthRoute(health), metricsRoute(metrics, store, health, settings.metricsToken)];
  const routes = [slack?.route, intercom?.route, ...ownRoutes].filter((route) => route !== undefined);
  const { url } = closeWith(resources, await listen(routes, settings, log, store.database.bursts));
  const web = resources.use(
    await serveConsole(app).catch((error: unknown) => {
      log.warn({ cause: messageOf(error) }, "serving without the console");
      return undefined;
    }),
  );
  if (slack) await resources.adopt(slack, (listener) => listener.stop()).start();
  if (services.slack) resources.adopt(keepTestingToken(services.slack, tokens), clearInterval);
  await queue.start({ withSchedules: true });

  const owned = resources.move();
  return { url, consoleUrl: web?.url, [Symbol.asyncDispose]: () => owned.disposeAsync() };
}
