import { type Clock, systemClock } from "./base/clock.ts";
import { createLog, type Log } from "./base/log.ts";
import { shippedPath } from "./base/paths.ts";
import { createInbox } from "./inbox/inbox.ts";
import { memoryCommand } from "./inbox/memory-commands.ts";
import type { Inbox } from "./inbox/types.ts";
import { createIntercomSurface } from "./intercom/surface.ts";
import { installMethods } from "./learn/folders.ts";
import { handleLearning } from "./learn/start.ts";
import { type Memory, openMemory } from "./memory/index.ts";
import type { Tool } from "./method/tool.ts";
import { createEmbedder, createModel } from "./model/openai.ts";
import { createSandbox } from "./sandbox/sandbox.ts";
import { connectServices, type Services } from "./services.ts";
import type { Settings } from "./settings.ts";
import { createSlackDirectory, type SlackDirectory } from "./slack/directory.ts";
import { createSlackSurface } from "./slack/surface.ts";
import { openStore } from "./store/store.ts";
import { createOutbox } from "./work/outbox.ts";
import { createRecollection } from "./work/remember/recollection.ts";
import { createRouter } from "./work/routing/router.ts";
import type { People, Workplace } from "./work/workplace.ts";

export interface AppOptions {
  clock?: Clock;
  log?: Log;
  /** Tools beside the built-in ones. */
  tools?: Tool[];
}

/** The whole of Knack, wired but not listening. The demo, the command line and `serve` all start from here. */
export interface App extends AsyncDisposable {
  settings: Settings;
  knack: Workplace;
  inbox: Inbox;
  memory: Memory;
  services: Services;
  directory: SlackDirectory | undefined;
  /** Sends the methods directory through the gate. Resolves to what could not be installed, and why. */
  install(): Promise<string[]>;
}

const NOBODY: People = { admins: async () => [], findByEmail: async () => undefined };

export async function openApp(settings: Settings, options: AppOptions = {}): Promise<App> {
  const { clock = systemClock, log = createLog(settings.logLevel) } = options;
  await using resources = new AsyncDisposableStack();
  const sandbox = resources.adopt(createSandbox({ isLazy: true }), (opened) => opened.close());
  const store = resources.adopt(await openStore({ ...settings, clock, log }), (opened) => opened.close());

  const services = connectServices(settings);
  const { slack, intercom } = services;
  const directory = slack && createSlackDirectory(slack);
  const surfaces = { slack: slack && createSlackSurface(slack), intercom: intercom && createIntercomSurface(intercom) };
  const model = settings.model && createModel(settings.model);
  const embedder = settings.model?.embeddingModel
    ? createEmbedder({ ...settings.model, model: settings.model.embeddingModel })
    : undefined;
  const memory = resources.adopt(await openMemory({ store, model, embedder, clock, log }), (opened) => opened.close());
  resources.defer(() => store.queue.stop());

  const knack: Workplace = {
    store,
    tools: new Map([...services.tools, ...(options.tools ?? [])].map((tool) => [tool.name, tool])),
    sandbox,
    model,
    router: createRouter({ embedder }),
    memory: createRecollection(memory),
    outbox: createOutbox({ store, surfaces, clock, log }),
    people: directory ?? NOBODY,
    policy: settings,
    clock,
    log,
  };
  handleLearning(knack);
  const inbox = createInbox(knack, [memoryCommand(memory)]);

  const owned = resources.move();
  return {
    settings,
    knack,
    inbox,
    memory,
    services,
    directory,
    install: () => installMethods(knack, settings.methodsDir ?? shippedPath("methods")),
    [Symbol.asyncDispose]: () => owned.disposeAsync(),
  };
}
