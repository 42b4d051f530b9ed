import { REVIEW } from "../work/take-task.ts";
import type { Workplace } from "../work/workplace.ts";
import { promoteApproved } from "./approval.ts";
import { APPROVE, LEARN } from "./jobs.ts";
import { learnFrom } from "./learn.ts";
import { LOOK_BACK, lookBack } from "./past-answers.ts";
import { reviewRun } from "./review.ts";

/** Learning has its own lane in the queue, so it never delays an answer. */
export function handleLearning(knack: Workplace): void {
  const { queue } = knack.store;
  queue.handle(REVIEW, (runId) => reviewRun(knack, runId));
  queue.handle(LEARN, (observationId, attempt) => learnFrom(knack, observationId, attempt));
  queue.handle(APPROVE, (approval, attempt) => promoteApproved(knack, approval, attempt));
  queue.handle(LOOK_BACK, (methodId) => lookBack(knack, methodId));
}
