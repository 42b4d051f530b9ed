import { join } from "node:path";
import { expect } from "vitest";
import { FIRST_ATTEMPT, type StandIns, startOn, startStandIns } from "../../src/demo/stage.ts";
import { copyInstalledStore } from "../support/installed-store.ts";
import { HARBOR, MAYA } from "../support/team.ts";
import { runKnack, type Served, spawnServe } from "./served.ts";

/** A first task on the first-attempt method: it ends in an answer, a note and the promotion of a shortcut. */
export async function startScene(dieAt?: string) {
  const standIns: StandIns = await startStandIns();
  const { slack, intercom } = standIns;
  const env = { ...standIns.env, KNACK_METHODS_DIR: FIRST_ATTEMPT };
  await copyInstalledStore(standIns, { KNACK_METHODS_DIR: FIRST_ATTEMPT });
  const flags = dieAt ? ["--import", join(import.meta.dirname, "die-at.ts")] : [];
  const served: Served = await spawnServe({ ...env, DIE_AT: dieAt }, flags);
  let isAcknowledged = false;
  return {
    ...standIns,
    served,
    async ask() {
      slack.sendEventsTo(`${served.url}/slack/events`);
      isAcknowledged = await slack.dm(MAYA, HARBOR).then(Boolean, () => false);
    },
    /** Starts another server, as a supervisor would, and sends the event again only if Slack would. */
    async expectAllDoneOnce() {
      await using next = await startOn(standIns, {
        env: { ...env, KNACK_LOG_LEVEL: "silent" },
        clock: () => new Date(),
      });
      const [request] = slack.dms(MAYA);
      if (!isAcknowledged) await slack.redeliver(request);
      await next.app.knack.store.queue.idle();
      expect(slack.replies(request).map(({ text }) => text)).toEqual([
        expect.stringMatching(/\+\$225\.00.*I added the internal note/s),
        expect.stringContaining("Learned: billing-support v2"),
      ]);
      expect(intercom.notes).toHaveLength(1);
    },
    methods: async () => (await runKnack(env, "methods", "list")).stdout,
    async [Symbol.asyncDispose]() {
      await served.end("SIGKILL");
      await standIns[Symbol.asyncDispose]();
    },
  };
}
