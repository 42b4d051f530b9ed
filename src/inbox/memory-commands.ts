import { KnackError } from "../base/errors.ts";
import { type Block, notice, textBlock, placeKey, type Task } from "../base/task.ts";
import { withoutTrailing } from "../base/text.ts";
import { consentBlocks, forgettingBlocks, healthBlocks, knowledgeBlocks, reviewBlocks } from "../memory/blocks.ts";
import { readStatement } from "../memory/facts/statements.ts";
import { forgetSetting } from "../memory/forget.ts";
import {
  decide,
  forget,
  grantedScopes,
  health,
  knowledgeAbout,
  type Memory,
  recentChanges,
  remember,
  reviewQueue,
  setConsent,
  viewerOf,
} from "../memory/index.ts";
import { Scope } from "../memory/records.ts";
import { NAMES_TIME_ZONE, rememberThread } from "../memory/remember.ts";
import { readForgetting, readQuestion, readRemembering, startOfWork, withoutCourtesy } from "../memory/requests.ts";
import type { Command } from "./types.ts";

type Reader = (memory: Memory, task: Task, text: string) => Promise<Block[] | undefined>;

const MOST_REVIEWED = 10;
const USAGE =
  "After “memory”, say review, changes, health, accept ID, decline ID, undo ID, forget ID, consent, withdraw SCOPE or grant SCOPE.";

const say = (words: string): Block[] => words.split("\n").map(textBlock);
const DRY_RUN = say("Dry run: memory was not changed.");

function tellable(error: unknown): string {
  if (error instanceof KnackError && ["usage", "refused"].includes(error.fault)) return error.message;
  throw error;
}

/** Only a tag that the vocabulary declares is taken off the end, since `#billing` may well be a channel. */
function splitTags(memory: Memory, words: string): { text: string; tags: string[] } {
  const parts = words.split(/(?<=\s)(?=#)/);
  const tagOf = (part: string): string => part.trimEnd().slice(1).toLowerCase();
  const end = 1 + parts.findLastIndex((part, at) => at === 0 || !memory.vocabulary.tags.has(tagOf(part)));
  return { text: parts.slice(0, end).join("").trimEnd(), tags: parts.slice(end).map(tagOf) };
}

/** With a task after it, a statement is kept and the message goes on to be answered. */
async function keep(memory: Memory, task: Task, statement: string, hasWork: boolean): Promise<Block[] | undefined> {
  if (task.isDryRun) return hasWork ? undefined : DRY_RUN;
  const { text, tags } = splitTags(memory, statement);
  const { receipt, needsAnswer } = await remember(memory, viewerOf(task), text, { tags }).catch((error: unknown) => ({
    receipt: tellable(error),
    needsAnswer: true,
  }));
  if (!hasWork) return say(receipt);
  return needsAnswer ? say(`${receipt}\nI have not done the rest of your message. Send it on its own.`) : undefined;
}

const remembering: Reader = async (memory, task) => {
  const request = readRemembering(task.text);
  if (!request) return undefined;
  const { statement, hasWork, isAdvice } = request;
  if (isAdvice && (await memory.store.runs.list({ place: placeKey(task.place) }, { limit: 1 })).length > 0)
    return undefined;
  if (statement) return keep(memory, task, statement, hasWork);
  return task.isDryRun ? DRY_RUN : say((await rememberThread(memory, viewerOf(task))).receipt);
};

const stating: Reader = async (memory, task, text) => {
  // Every task comes by here, and only what someone says of themselves can be a setting.
  if (!/\b(?:i|im|me|my)\b/i.test(text)) return undefined;
  const end = startOfWork(text);
  const words = text.slice(0, end).trim();
  const statement = readStatement(words, memory.vocabulary, memory.clock());
  const isSetting = statement && memory.vocabulary.predicates.get(statement.predicate)?.setting;
  const isUnreadZone = end === undefined && NAMES_TIME_ZONE.test(words);
  return isSetting || isUnreadZone ? keep(memory, task, words, end !== undefined) : undefined;
};

const asking: Reader = async (memory, task, text) => {
  const question = readQuestion(text, memory.vocabulary, memory.clock());
  if (!question) return undefined;
  const knowledge = await knowledgeAbout(memory, viewerOf(task), question.topic, question);
  return question.mayBeTask && knowledge.items.length === 0 ? undefined : knowledgeBlocks(knowledge);
};

const forgetting: Reader = async (memory, task, text) => {
  const request = readForgetting(text);
  if (!request) return undefined;
  const { words, hasThat } = request;
  if (task.isDryRun) return DRY_RUN;
  const viewer = viewerOf(task);
  if (/^(my|i) /i.test(words) && (await forgetSetting(memory, viewer, words)))
    return say("Forgotten. I will no longer go by that.");
  const result = await forget(memory, viewer, words);
  const goesOn = startOfWork(words, { isEager: true }) || (!hasThat && /[,;.] /.test(words));
  return result.kind === "unknown" && goesOn ? undefined : forgettingBlocks(result, "memory");
};

const curating: Reader = async (memory, task, text) => {
  const [first, verb = "", ...rest] = withoutTrailing(text.toLowerCase(), ".!?").split(/[\s,]+/);
  if (first !== "memory") return undefined;
  const viewer = viewerOf(task);
  if (verb === "health") return healthBlocks(await health(memory, viewer));
  if (verb === "consent") return consentBlocks(await grantedScopes(memory, task.asker.id));
  if (verb === "review" || verb === "changes") {
    const items = await (verb === "review" ? reviewQueue : recentChanges)(memory, viewer);
    const how =
      verb === "review" ? "Say “memory accept ID” or “memory decline ID”." : "Say “memory undo ID” to take one back.";
    const more = items.length > MOST_REVIEWED ? ` These are the newest ${MOST_REVIEWED}.` : "";
    return items.length === 0
      ? say("There is nothing to look at.")
      : [...reviewBlocks(items.slice(0, MOST_REVIEWED)), ...say(how + more)];
  }
  if ((verb === "accept" || verb === "decline" || verb === "undo") && rest[0])
    return task.isDryRun ? DRY_RUN : say(await decide(memory, viewer, rest[0], verb));
  if (verb === "withdraw" || verb === "grant") {
    const named = rest.filter((word) => !["all", "and", "my", "consent"].includes(word));
    const scopes = named.length > 0 ? Scope.array().safeParse(named).data : Scope.options;
    if (!scopes) return say(`The scopes are ${Scope.options.join(", ")} and all.`);
    return task.isDryRun
      ? DRY_RUN
      : consentBlocks(await setConsent(memory, viewer, { personId: task.asker.id, change: verb, scopes }));
  }
  return rest.length === 0 ? say(USAGE) : undefined;
};

/** "Remember that …", "what do you know about …?", "forget …", a teammate's own settings, and "memory …". No model. */
export function memoryCommand(memory: Memory): Command {
  return async (task) => {
    const text = withoutCourtesy(task.text);
    for (const read of [remembering, forgetting, asking, curating, stating]) {
      const blocks = await read(memory, task, text).catch((error: unknown) => say(tellable(error)));
      if (blocks) return notice(blocks);
    }
    return undefined;
  };
}
