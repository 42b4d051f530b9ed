import type { App } from "./app.ts";
import { listenToIntercom } from "./intercom/index.ts";
import { createHealthCheck, healthRoute } from "./ops/health.ts";
import { metricsRoute } from "./ops/metrics.ts";
import { listen } from "./server.ts";
import { listenToSlack } from "./slack/index.ts";

export interface Serving extends AsyncDisposable {
  url: string;
}

/** Opens the ways in, and starts the workers. Disposing of it stops taking events, and leaves the app open. */
export async function serve({ settings, knack, inbox, services, directory, metrics }: App): Promise<Serving> {
  const { store, log, clock, people } = knack;
  const { queue, marks } = store;
  await using resources = new AsyncDisposableStack();
  const slack =
    services.slack &&
    directory &&
    (await listenToSlack({ ...settings.slack, slack: services.slack, directory, inbox, queue, log }));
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

  const health = createHealthCheck(store, slack, log);
  const ownRoutes = [healthRoute(health), metricsRoute(metrics, store, health, settings.metricsToken)];
  const routes = [slack?.route, intercom?.route, ...ownRoutes].filter((route) => route !== undefined);
  const { url } = resources.adopt(await listen(routes, settings, log), (listening) => listening.close());
  if (slack) await resources.adopt(slack, (listener) => listener.stop()).start();
  await queue.start({ withSchedules: true });

  const owned = resources.move();
  return { url, [Symbol.asyncDispose]: () => owned.disposeAsync() };
}
