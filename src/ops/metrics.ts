import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from "prom-client";
import { isSameSecret, type Route } from "../base/http.ts";
import type { Tool } from "../method/tool.ts";
import type { Usage } from "../model/types.ts";
import { LANES } from "../store/queue.ts";
import type { JobEnding } from "../store/jobs/workers.ts";
import type { Store } from "../store/store.ts";
import type { SendOutcome } from "../work/outbox.ts";
import type { Watcher } from "../work/workplace.ts";
import type { HealthCheck } from "./health.ts";

const SECONDS = [0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60, 300];

/** No label holds a name that a team chose, since a learned method can be named after a customer. */
export interface Metrics extends Watcher {
  registry: Registry;
  onJob(ending: JobEnding): void;
  onUsage(usage: Usage, purpose: string): void;
  /** One attempt of the outbox at a message. */
  onSend(outcome: SendOutcome): void;
  timed(tool: Tool): Tool;
}

export function createMetrics(): Metrics {
  const registry = new Registry();
  const registers = [registry];
  const counter = (name: string, help: string, labelNames: string[]): Counter =>
    new Counter({ name, help, labelNames, registers });
  const timer = (name: string, help: string, labelNames: string[]): Histogram =>
    new Histogram({ name, help, labelNames, registers, buckets: SECONDS });

  const runs = timer("knack_run_seconds", "Runs, up to their report.", ["status"]);
  const calls = timer("knack_tool_call_seconds", "Attempts at a tool call.", ["tool", "outcome"]);
  const jobs = timer("knack_job_seconds", "Attempts at a job.", ["kind", "outcome"]);
  const verdicts = counter("knack_verdicts_total", "The gate's decisions.", ["kind", "state"]);
  const messages = counter("knack_messages_total", "Attempts at sending a message.", ["outcome"]);
  const tokens = counter("knack_model_tokens_total", "Tokens that the model was paid for.", ["purpose", "direction"]);

  return {
    registry,
    onRun: ({ status, durationMs }) => runs.observe({ status }, durationMs / 1000),
    onVerdict: ({ candidate, state }) => verdicts.inc({ kind: candidate.kind, state }),
    onJob: ({ kind, outcome, ms }) => jobs.observe({ kind, outcome }, ms / 1000),
    onSend: (outcome) => messages.inc({ outcome }),
    onUsage({ inputTokens, outputTokens }, purpose): void {
      tokens.inc({ purpose, direction: "input" }, Math.max(0, inputTokens));
      tokens.inc({ purpose, direction: "output" }, Math.max(0, outputTokens));
    },
    timed: (tool) => ({
      ...tool,
      run(args, context) {
        const end = calls.startTimer({ tool: tool.name });
        const result = tool.run(args, context);
        result.then(
          () => end({ outcome: "ok" }),
          () => end({ outcome: "failed" }),
        );
        return result;
      },
    }),
  };
}

let processMetrics: Registry | undefined;

/** Once for the process, since the probes that it starts cannot be stopped. */
function aboutProcess(): Registry {
  if (!processMetrics) collectDefaultMetrics({ register: (processMetrics = new Registry()) });
  return processMetrics;
}

/** What holds at this moment. While the store is down, only that is known. */
async function aboutNow(store: Store, checkHealth: HealthCheck): Promise<Registry> {
  const registry = new Registry();
  const gauge = (name: string, help: string, ...labelNames: string[]): Gauge =>
    new Gauge({ name, help, labelNames, registers: [registry] });
  const health = await checkHealth();
  const up = gauge("knack_up", "1 if this part works.", "part");
  for (const part of ["store", "slack"] as const)
    if (health[part] !== undefined) up.set({ part }, Number(health[part]));
  for (const { part } of health.problems ?? []) up.set({ part }, 0);
  if (!health.store) return registry;

  const unfinished = gauge("knack_jobs_unfinished", "Jobs that are waiting or running, in all processes.", "lane");
  for (const lane of LANES) unfinished.set({ lane }, 0);
  for (const { lane, count } of await store.jobs.backlog()) unfinished.inc({ lane }, count);
  const unsent = gauge("knack_outbox_unsent", "Messages and writes that are not sent yet, in all processes.");
  unsent.set(await store.outbox.count({ state: "sending" }));
  return registry;
}

export function metricsRoute(
  metrics: Metrics,
  store: Store,
  checkHealth: HealthCheck,
  token: string | undefined,
): Route {
  return {
    path: "/metrics",
    methods: ["GET"],
    async handle({ headers }, response): Promise<void> {
      if (token && !isSameSecret(headers.authorization ?? "", `Bearer ${token}`)) {
        response.writeHead(401, { "www-authenticate": "Bearer" }).end("Send KNACK_METRICS_TOKEN as a bearer token.\n");
        return;
      }
      const all = Registry.merge([metrics.registry, await aboutNow(store, checkHealth), aboutProcess()]);
      const text = await all.metrics();
      response.writeHead(200, { "content-type": all.contentType }).end(text);
    },
  };
}
