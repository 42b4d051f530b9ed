import { type Clock, DAY_MS, systemClock } from "../base/clock.ts";
import { createLog, type Log } from "../base/log.ts";
import { closeWith, shippedPath } from "../base/resources.ts";
import { helpCommand } from "../inbox/help.ts";
import { createInbox } from "../inbox/inbox.ts";
import { memoryCommand } from "../inbox/memory-commands.ts";
import { schedulePassSweep } from "../inbox/passes.ts";
import type { Inbox } from "../inbox/types.ts";
import { createIntercomSurface } from "../intercom/surface.ts";
import { handleLearning } from "../learn/learn.ts";
import type { Members } from "../library/scope.ts";
import { scheduleDigests } from "../manage/digest.ts";
import { installMethods } from "../manage/folders.ts";
import { keepUp } from "../manage/upkeep.ts";
import { type Memory, openMemory } from "../memory/index.ts";
import type { Tool } from "../method/tool.ts";
import { createEmbedder, createModel, type ModelOptions } from "../model/openai.ts";
import { createBudget } from "../ops/budget.ts";
import { createTokenWatch, type TokenWatch } from "../ops/health.ts";
import { createMetrics, type Metrics } from "../ops/metrics.ts";
import { scheduleRetention } from "../ops/retention.ts";
import { remembering } from "../sandbox/remembering.ts";
import { createSandbox } from "../sandbox/sandbox.ts";
import { createSlackDirectory, type SlackDirectory } from "../slack/directory.ts";
import { createSlackSurface } from "../slack/surface.ts";
import type { JobEnding } from "../store/jobs/workers.ts";
import { openStore, type Store } from "../store/store.ts";
import type { McpServers } from "../tools/mcp/index.ts";
import { createOutbox } from "../work/outbox.ts";
import { createRecollection, memoryTool } from "../work/recollection.ts";
import { createRouter } from "../work/routing/router.ts";
import { scheduleIndexing } from "../work/search.ts";
import { handleSetAside } from "../work/set-aside.ts";
import type { People, Workplace } from "../work/workplace.ts";
import { connectServices, createMembers, type Services } from "./services.ts";
import type { Settings } from "./settings.ts";

/** The process for replays ends when it has had nothing to do for this long, and frees its memory. */
export const SANDBOX_RESTS_AFTER_MS = 10_000;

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
  metrics: Metrics;
  tokens: TokenWatch;
  services: Services;
  directory: SlackDirectory | undefined;
  members: Members;
  /** Sends the methods directory through the gate. Resolves to what could not be installed, and why. */
  install(): Promise<string[]>;
}

const NOBODY: People = { admins: async () => [], findByEmail: async () => undefined };

/** The SDK is loaded only where a team has servers of its own. */
async function openOwnTools(file: string, { marks }: Store): Promise<McpServers> {
  const { openMcpServers } = await import("../tools/mcp/index.ts");
  return openMcpServers(file, marks, process.env);
}

export async function openApp(settings: Settings, options: AppOptions = {}): Promise<App> {
  const { clock = systemClock, log = createLog(settings.logLevel) } = options;
  await using resources = new AsyncDisposableStack();

  const sandbox = closeWith(resources, createSandbox({ isLazy: true }));
  // Replays get a process of their own, so that an answer's scripts never wait behind them.
  const learningSandbox = closeWith(
    resources,
    remembering(createSandbox({ isLazy: true, restAfterMs: SANDBOX_RESTS_AFTER_MS })),
  );
  const metrics = createMetrics();
  const tokens = createTokenWatch(log);
  const onJob = (ending: JobEnding): void => {
    metrics.onJob(ending);
    // The outbox reports on its own jobs, since only it knows which service they were for.
    if (ending.kind.includes(".")) tokens.observe(ending.kind, ending.error);
  };
  const store = closeWith(resources, await openStore({ ...settings, clock, log, onJob }));

  const services = connectServices(settings);
  const { slack, intercom } = services;
  const directory = slack && createSlackDirectory(slack);
  const surfaces = { slack: slack && createSlackSurface(slack), intercom: intercom && createIntercomSurface(intercom) };
  const budget = createBudget(store, clock, settings.limits.modelTokensPerDay);
  const modelOptions: ModelOptions | undefined = settings.model && {
    ...settings.model,
    beforeCall: budget.beforeCall,
    onUsage(usage, purpose) {
      metrics.onUsage(usage, purpose);
      return budget.onUsage(usage);
    },
  };
  const model = modelOptions && createModel(modelOptions);
  const embeddingModel = settings.model?.embeddingModel;
  const embedder =
    modelOptions && embeddingModel ? createEmbedder({ ...modelOptions, model: embeddingModel }) : undefined;
  const memory = closeWith(
    resources,
    await openMemory({ store, model, embedder, clock, log, vocabularyFile: settings.memoryFile }),
  );
  const mcp = settings.toolsFile ? closeWith(resources, await openOwnTools(settings.toolsFile, store)) : undefined;
  for (const problem of mcp?.problems ?? []) log.warn(problem);
  resources.defer(() => store.queue.stop());

  const knack: Workplace = {
    store,
    tools: new Map(
      [...services.tools, memoryTool(memory), ...(mcp?.tools ?? []), ...(options.tools ?? [])].map((tool) => [
        tool.name,
        metrics.timed({ ...tool, run: (args, context) => tokens.watch(tool.name, tool.run(args, context)) }),
      ]),
    ),
    sandbox,
    model,
    router: createRouter({ embedder, log }),
    memory: createRecollection(memory),
    outbox: createOutbox({
      store,
      surfaces,
      clock,
      log,
      onSend(outcome, surface, error) {
        metrics.onSend(outcome);
        if (outcome === "sent" || error) tokens.observe(`${surface}.send`, error);
      },
    }),
    people: directory ?? NOBODY,
    policy: settings,
    clock,
    log,
    watcher: metrics,
  };
  const background = { ...knack, sandbox: learningSandbox };
  handleLearning(background);
  store.queue.every("upkeep", DAY_MS, () => keepUp(background));
  handleSetAside(knack);
  scheduleRetention(knack, settings.retentionDays);
  const members = createMembers(directory, intercom, log);
  scheduleDigests(knack, members);
  schedulePassSweep(knack);
  scheduleIndexing(store);
  const inbox = createInbox(knack, [helpCommand(knack), memoryCommand(memory)]);

  const owned = resources.move();
  return {
    settings,
    knack,
    inbox,
    memory,
    metrics,
    tokens,
    services,
    directory,
    members,
    install: () => installMethods(knack, settings.methodsDir ?? shippedPath("methods")),
    [Symbol.asyncDispose]: () => owned.disposeAsync(),
  };
}
