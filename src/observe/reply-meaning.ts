import type { JsonObject } from "../base/json.ts";
import type { Task } from "../base/task.ts";
import type { Edition } from "../library/methods.ts";
import type { Expectations } from "../method/checks.ts";
import type { Run } from "../store/run-records.ts";

/** What a teammate's reply to an answer means. */
export type ReplyMeaning =
  | { kind: "figures"; typed: [name: string, amount: string][] }
  | { kind: "way_of_working"; lesson: string; expect: Expectations }
  | { kind: "wrong_input" | "follow_up"; inputs: JsonObject }
  | { kind: "wrong_method"; methodId: string }
  | { kind: "new_task" | "fact" | "confirmation" | "withdraw" | "not_for_me" }
  /** Something is wrong, but the reply does not say what. */
  | { kind: "unclear" }
  /** It looks like a correction, in words that only a model can read. */
  | { kind: "needs_model" };

export interface Reply {
  task: Task;
  isAddressed: boolean;
  /** The answer that it follows, and the method behind that, if there is one. */
  run: Run;
  edition: Edition | undefined;
  /** The other methods that this teammate may use here. */
  others: Edition[];
}

export function figureNamesOf({ run, edition }: Pick<Reply, "run" | "edition">): Record<string, string> {
  return (edition?.version ?? run.draft)?.recipe.figures ?? {};
}
