import type { JsonObject } from "../base/json.ts";
import type { Task } from "../base/task.ts";
import type { Choice, Question, Run } from "../store/run-records.ts";

export interface Recalled {
  timeZone: string | undefined;
  prefersTables: boolean;
  /** Sentences that enter the run's fixture and trace as `task.recalled`. */
  facts: string[];
  /** Questions about stale facts, which were left out of the above. They are shown with the answer. */
  doubts: string[];
}

/** All that the loop asks of memory. */
export interface Recollection {
  beforeRun(task: Task): Promise<Recalled>;
  /** The choice that was made when this question last came up, if it is still among the choices. */
  recallChoice(task: Task, question: Question): Promise<Choice | undefined>;
  keepChoice(task: Task, question: Question, choice: Choice, inputs: JsonObject): Promise<void>;
  /** Keeps a fact or preference that a teammate stated, and resolves to what to tell them. */
  keepStatement(task: Task): Promise<string>;
  /** Runs in the background, after the answer has gone out. */
  afterRun(task: Task, run: Run): Promise<void>;
}
