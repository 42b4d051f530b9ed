// Evaluating rules on one answer, for live runs and replays alike.
import { z } from "zod";
import { isOutage, messageOf } from "../base/errors.ts";
import type { JsonObject } from "../base/json.ts";
import type { Read, Rule, TaskFacts } from "../method/checks.ts";
import type { Seen } from "../method/seen.ts";
import { callEach } from "../sandbox/call-each.ts";
import type { Sandbox } from "../sandbox/types.ts";
import type { RuleOutcome } from "../store/run-records.ts";

/** What a rule's scripts get. */
export type RuleInput = { inputs: JsonObject; task: TaskFacts; calls: Read[]; answer: Seen };

export interface RuleResult {
  applies: boolean;
  /** Given even where the rule does not apply, since it also binds a candidate where it applied to the parent. */
  outcome: RuleOutcome["outcome"];
  problems: string[];
}
