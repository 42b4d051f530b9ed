import { mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { createLog } from "../../src/base/log.ts";
import { Person } from "../../src/base/task.ts";
import { demoIntercomData, startIntercom } from "../../src/demo/intercom/index.ts";
import { listenToIntercom } from "../../src/intercom/index.ts";
import { openStore } from "../../src/store/store.ts";
import { connectIntercom, intercomTools } from "../../src/tools/intercom/index.ts";
import { equipIntercom } from "../support/stand-ins.ts";

export const MAYA = "maya@team.example";
export const SAM = "sam@team.example";
export const [ACME, HARBOR] = demoIntercomData().conversations.map(({ id }) => id);

/** The real client and tools on a stand-in that closes with the test. */
export async function startWorkspace({ change, ...options } = {}) {
  const data = demoIntercomData();
  change?.(data);
  const standIn = equipIntercom(await startIntercom(data));
  onTestFinished(() => standIn.close());
  const intercom = connectIntercom({ token: "test-token", baseUrl: standIn.url, ...options });
  const tools = intercomTools(intercom);
  const layOut = (report) => [{ kind: "text", text: report.summary }];
  const call = (name, args, delivery) =>
    tools.find((tool) => tool.name === name).run(args, { marker: "run_1/note", isResend: false, layOut, ...delivery });
  const find = async (...candidates) => (await call("intercom.contacts.find", { candidates })).matches;
  return { data, standIn, intercom, tools, call, find };
}

export function addTicket(data) {
  const ticket = { ...data.conversations[0], id: "215470000000900", parts: [], isTicket: true };
  data.conversations.push(ticket);
  return ticket.id;
}

/** The listener on the real store, with an inbox that only keeps what it hears. */
export async function startListening({ hasWebhook = true, findTeammate, ...options } = {}) {
  const workspace = await startWorkspace(options);
  const { data, standIn, intercom } = workspace;
  const dataDir = await mkdtemp(join(tmpdir(), "knack-intercom-"));
  const clock = () => new Date(data.now * 1000);
  const log = createLog("silent");
  const heard = [];
  const inbox = {
    hear: async (incoming) => void heard.push(incoming),
    knowsThread: async (place) => heard.some((incoming) => incoming.place.thread === place.thread),
  };
  const inSlack = async (email) =>
    email === MAYA ? Person.parse({ id: "U0MAYA", name: "Maya", email, timeZone: "Europe/Lisbon" }) : undefined;

  let store, listener;
  async function open() {
    store = await openStore({ dataDir, workspace: "test", clock, log });
    const { queue, marks } = store;
    const clientSecret = hasWebhook ? data.clientSecret : undefined;
    listener = listenToIntercom({
      intercom,
      inbox,
      queue,
      marks,
      clientSecret,
      log,
      clock,
      findTeammate: findTeammate ?? inSlack,
    });
  }
  async function start() {
    await store.queue.start();
    await store.queue.idle();
  }
  await open();
  await start();

  const server = createServer((request, response) => listener.route.handle(request, response));
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const url = `http://127.0.0.1:${server.address().port}/intercom/webhook`;
  onTestFinished(async () => {
    server.closeAllConnections();
    server.close();
    await store.close();
    await rm(dataDir, { recursive: true });
  });

  async function deliver(conversationId, part) {
    const status = await standIn.deliver(url, standIn.webhookFor(conversationId, part));
    await store.queue.idle();
    return status;
  }
  return {
    ...workspace,
    url,
    heard,
    deliver,
    texts: () => heard.map(({ text }) => text),
    store: () => store,
    route: () => listener.route,
    write: (text, { from = MAYA, to = ACME } = {}) => deliver(to, standIn.addTeammateNote(to, from, text)),
    async poll() {
      await listener.poll();
      await store.queue.idle();
    },
    async restart(whileDown) {
      await store.close();
      whileDown?.();
      await open();
      await start();
    },
  };
}
