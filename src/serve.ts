import type { App } from "./app.ts";
import type { Route } from "./base/http.ts";
import { listenToIntercom } from "./intercom/index.ts";
import { listen } from "./server.ts";
import { listenToSlack } from "./slack/index.ts";

export interface Serving extends AsyncDisposable {
  url: string;
}

/** Opens the ways in, and starts the workers. Disposing of it stops taking events, and leaves the app open. */
export async function serve({ settings, knack, inbox, services, directory }: App): Promise<Serving> {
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

  const health: Route = {
    path: "/healthz",
    methods: ["GET", "HEAD"],
    async handle(_request, response): Promise<void> {
      const parts = {
        store: await marks.get("health").then(
          () => true,
          () => false,
        ),
        slack: slack?.isConnected(),
      };
      const ok = parts.store && parts.slack !== false;
      response.writeHead(ok ? 200 : 503, { "content-type": "application/json" }).end(JSON.stringify({ ok, ...parts }));
    },
  };
  const routes = [slack?.route, intercom?.route, health].filter((route) => route !== undefined);
  const { url } = resources.adopt(await listen(routes, settings, log), (listening) => listening.close());
  if (slack) await resources.adopt(slack, (listener) => listener.stop()).start();
  await queue.start({ withSchedules: true });

  const owned = resources.move();
  return { url, [Symbol.asyncDispose]: () => owned.disposeAsync() };
}
