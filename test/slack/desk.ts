import { mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pino } from "pino";
import { onTestFinished } from "vitest";
import { KnackError } from "../../src/base/errors.ts";
import { placeKey } from "../../src/base/task.ts";
import { demoSlackData, startSlack } from "../../src/demo/slack/index.ts";
import { createSlackDirectory, createSlackSurface, listenToSlack } from "../../src/slack/index.ts";
import { openStore } from "../../src/store/store.ts";
import { connectSlack } from "../../src/tools/slack/index.ts";
import { equipSlack } from "../support/stand-ins.ts";

export const ANSWER = {
  kind: "answer",
  blocks: [{ kind: "text", text: "The invoice rose by $480." }],
  actions: [
    { name: "confirm", target: "run_1", label: "Looks right", style: "primary" },
    { name: "correct", target: "run_1", label: "Correct this" },
  ],
};

export const refusal = (error) => ({ reply: { body: { ok: false, error } } });
export const placeOf = ({ channel, thread }) => ({ surface: "slack", channel, thread });

/** The stand-in and a connection to it. */
export async function startWorkspace(options = {}) {
  const team = equipSlack(await startSlack(demoSlackData()));
  onTestFinished(() => team.close());
  const slack = connectSlack({ botToken: team.botToken, apiUrl: team.apiUrl, ...options });
  const calls = (method) =>
    team.requests
      .filter(({ url }) => url.pathname === `/api/${method}`)
      .map(({ body }) => Object.fromEntries(new URLSearchParams(body)));
  /** Makes the next `times` calls of a method go wrong. */
  const upset = (method, mishap, times = Infinity) => {
    team.mishap = ({ url }) => (url.pathname === `/api/${method}` && times-- > 0 ? mishap : undefined);
  };
  return { team, slack, calls, upset, surface: createSlackSurface(slack), directory: createSlackDirectory(slack) };
}

/** An inbox that notes what reaches it, and answers whatever is addressed to it. */
function createInbox(surface) {
  const inbox = {
    heard: [],
    pressed: [],
    submitted: [],
    async hear(incoming) {
      inbox.heard.push(incoming);
      if (incoming.isAddressed) await surface.send(incoming.place, ANSWER, { marker: "run_1/1", isResend: false });
    },
    knowsThread: async (place) => inbox.heard.some((incoming) => placeKey(incoming.place) === placeKey(place)),
    press: async (press) => void inbox.pressed.push(press),
    async correctionForm(runId, { from }) {
      if (from.id === "U0OLIVE") throw new KnackError("refused", "Only the billing group can correct this.");
      const fields = [
        { key: "seats", label: "Seats", value: "480" },
        { key: "proration", label: "Proration", value: "" },
      ];
      return { runId, intro: "The parts must come to +$480.", fields };
    },
    formProblems: async (_runId, values) => (/^\d*$/.test(values.seats) ? {} : { seats: "Type an amount." }),
    submitForm: async (form) => void inbox.submitted.push(form),
  };
  return inbox;
}

/** The real Bolt app and the real queue behind a connection. */
export async function startListener(slack, keys) {
  const logged = [];
  const log = pino({ level: "debug" }, { write: (line) => logged.push(line) });
  const dataDir = await mkdtemp(join(tmpdir(), "knack-slack-"));
  const store = await openStore({ dataDir, workspace: "test", clock: () => new Date(), log });
  const { queue } = store;
  const inbox = createInbox(createSlackSurface(slack));
  const listener = await listenToSlack({ slack, directory: createSlackDirectory(slack), inbox, queue, log, ...keys });
  const server = createServer((request, response) => listener.route.handle(request, response));
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(async () => {
    await listener.stop();
    await store.close();
    server.closeAllConnections();
    server.close();
    await rm(dataDir, { recursive: true });
  });
  await listener.start();
  return { inbox, queue, listener, logged, url: `http://127.0.0.1:${server.address().port}/slack/events` };
}

export async function startDesk(transport = "HTTP", { isWorking = true } = {}) {
  const workspace = await startWorkspace();
  const { appToken, signingSecret } = workspace.team;
  const desk = await startListener(workspace.slack, transport === "HTTP" ? { signingSecret } : { appToken });
  if (transport === "HTTP") workspace.team.sendEventsTo(desk.url);
  if (isWorking) await desk.queue.start();
  return { ...workspace, ...desk };
}
