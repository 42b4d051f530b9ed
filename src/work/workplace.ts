import type { Clock } from "../base/clock.ts";
import type { Log } from "../base/log.ts";
import type { Person } from "../base/task.ts";
import type { Defaults } from "../library/scope.ts";
import type { Toolbox } from "../method/tool.ts";
import type { Model } from "../model/types.ts";
import type { Sandbox } from "../sandbox/types.ts";
import type { Verdict } from "../store/library-records.ts";
import type { Run } from "../store/run-records.ts";
import type { Store } from "../store/store.ts";
import type { Outbox } from "./outbox.ts";
import type { Recollection } from "./recollection.ts";
import type { Router } from "./routing/router.ts";

export interface AgentBounds {
  turns: number;
  steps: number;
  tokens: number;
  timeMs: number;
}

export interface Policy extends Defaults {
  writes: "auto" | "ask";
  modelReview: boolean;
  consoleUrl?: string;
  agentBounds?: Partial<AgentBounds>;
  limits?: { tasksPerHour: number };
}

/** Hears of results as they happen, for metrics. */
export interface Watcher {
  onRun(run: Run): void;
  onVerdict(verdict: Verdict): void;
}

export interface People {
  admins(): Promise<Person[]>;
  findByEmail(email: string): Promise<Person | undefined>;
}

/** Everything that the loop stands on. `app.ts` builds it, and the loop's functions take it as their first argument. */
export interface Workplace {
  store: Store;
  tools: Toolbox;
  sandbox: Sandbox;
  model: Model | undefined;
  router: Router;
  memory: Recollection;
  outbox: Outbox;
  people: People;
  policy: Policy;
  clock: Clock;
  log: Log;
  watcher?: Watcher;
}
