import { setTimeout as sleep } from "node:timers/promises";
import { type SeenRequest, startLoopback } from "../../src/demo/loopback.ts";
import { type Served, spawnServe } from "../../test/ops/served.ts";

const DUPLICATED = 0.2;
const RETRY_MS = 100;

/** Servers that are restarted when they are killed, behind one address that stands for Slack's own retries. */
export interface Fleet extends AsyncDisposable {
  url: string;
  duplicates: number;
  /** One that is up, once there is one. */
  any(): Promise<Served>;
  /** Resolves once every event so far has been acknowledged by a server. */
  acknowledged(): Promise<unknown>;
  killOne(): Promise<void>;
}

export async function startFleet(
  env: Record<string, string | undefined>,
  size: number,
  random: () => number,
): Promise<Fleet> {
  const up = new Set<Served>();
  const deliveries: Promise<void>[] = [];
  // A start can fail too, when Slack fails it several times in a row. A supervisor would start it again.
  const launch = (tries: number = 3): Promise<unknown> =>
    spawnServe(env).then(
      (served) => up.add(served),
      (error: unknown) => (tries > 1 ? launch(tries - 1) : Promise.reject(error)),
    );

  async function any(): Promise<Served> {
    while (up.size === 0) await sleep(10);
    return [...up][Math.floor(random() * up.size)];
  }

  async function sendUntilAcknowledged({ url, headers, body }: SeenRequest): Promise<void> {
    const signed = Object.entries(headers).filter(([name]) => /^(x-slack-|content-type)/.test(name)) as [
      string,
      string,
    ][];
    for (;;) {
      const response = await fetch((await any()).url + url.pathname, { method: "POST", headers: signed, body }).catch(
        () => undefined,
      );
      if (response?.ok) return;
      await sleep(RETRY_MS);
    }
  }

  await Promise.all(Array.from({ length: size }, () => launch()));
  // It answers at once, since the stand-in would not wait out a slow restart.
  const front = await startLoopback((request) => {
    deliveries.push(sendUntilAcknowledged(request));
    if (random() < DUPLICATED) {
      fleet.duplicates++;
      deliveries.push(sleep(random() * 2000).then(() => sendUntilAcknowledged(request)));
    }
    return { body: "" };
  });
  const fleet: Fleet = {
    url: front.url,
    duplicates: 0,
    any,
    acknowledged: () => Promise.all(deliveries),
    async killOne() {
      const victim = await any();
      up.delete(victim);
      await victim.end("SIGKILL");
      await launch();
    },
    async [Symbol.asyncDispose]() {
      await front.close();
      await Promise.all([...up].map((served) => served.end("SIGKILL")));
    },
  };
  return fleet;
}
