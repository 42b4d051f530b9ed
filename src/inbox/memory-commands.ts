import { KnackError } from "../base/errors.ts";
import type { Block } from "../base/message.ts";
import type { Task } from "../base/task.ts";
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
import { readQuestion } from "../memory/questions.ts";
import { Scope } from "../memory/records.ts";
import { NAMES_TIME_ZONE, rememberThread } from "../memory/remember.ts";
import type { Command } from "./commands.ts";

type Reader = (memory: Memory, task: Task, text: string) => Promise<Block[] | undefined>;

const MOST_REVIEWED = 10;
const COURTESY =
  /^(?:(?:hi|hey|hello|ok|okay|also|oh|fyi|btw|please|pls|(?:can|could|would) you(?= (?:please )?(?:remember|forget|tell)))[\s,:!]+)+/i;
const USAGE =
  "After “memory”, say review, changes, health, accept ID, decline ID, undo ID, forget ID, consent, withdraw SCOPE or grant SCOPE.";

const say = (words: string): Block[] => words.split("\n").map((text) => ({ kind: "text", text }));
const DRY_RUN = say("Dry run: memory was not changed.");

/** Only a tag that the vocabulary declares is taken off the end, since `#billing` may well be a channel. */
function splitTags(memory: Memory, words: string): { text: string; tags: string[] } {
  const [ending = "", tag = ""] = /\s#([\w-]+)$/.exec(words) ?? [];
  if (!memory.vocabulary.tags.has(tag.toLowerCase())) return { text: words, tags: [] };
  const rest = splitTags(memory, words.slice(0, -ending.length).trimEnd());
  return { text: rest.text, tags: [...rest.tags, tag.toLowerCase()] };
}

const remembering: Reader = async (memory, task, text) => {
  const [, opening, words] =
    /^(?:remember|don['’]?t forget|do not forget|keep in mind)\b((?: (?:that|this)\b)?[\s:,]*)(.*)$/is.exec(text) ?? [];
  if (words === undefined) return undefined;
  // "Remember to add a note" is an instruction, and "remember when …?" a question.
  const isAskedPolitely = /^(?:can|could|would) you/i.test(task.text.trim());
  if ((opening?.trim() === "" && /^(to|when|how|what)\b/i.test(words)) || (/\w\?$/.test(words) && !isAskedPolitely))
    return undefined;
  if (task.isDryRun) return DRY_RUN;
  if (/^(it|please)?[.!?]*$/i.test(words)) return say((await rememberThread(memory, viewerOf(task))).receipt);
  // In "remember this customer is …", "this" belongs to the statement.
  const statement = /^ this $/i.test(opening ?? "") ? `This ${words}` : words;
  const { text: bare, tags } = splitTags(memory, statement.replace(/\?$/, ""));
  return say((await remember(memory, viewerOf(task), bare, { tags })).receipt);
};

const stating: Reader = async (memory, task, text) => {
  const statement = readStatement(text, memory.vocabulary, memory.clock());
  const isSetting = statement && memory.vocabulary.predicates.get(statement.predicate)?.setting;
  if (!isSetting && !NAMES_TIME_ZONE.test(text)) return undefined;
  return task.isDryRun ? DRY_RUN : say((await remember(memory, viewerOf(task), text)).receipt);
};

const asking: Reader = async (memory, task, text) => {
  const question = readQuestion(text, memory.vocabulary, memory.clock());
  if (!question) return undefined;
  const knowledge = await knowledgeAbout(memory, viewerOf(task), question.topic, question);
  return question.mayBeTask && knowledge.items.length === 0 ? undefined : knowledgeBlocks(knowledge);
};

const forgetting: Reader = async (memory, task, text) => {
  const [, opening = "", words] = /^(?:memory )?forget\b((?: about)?(?: that)?[\s:]*)(.*?)[.!?]*$/is.exec(text) ?? [];
  // "Forget it" and "forget my last correction" are about the work in hand.
  if (!words || /^(it|this|what i said|my (last )?correction)\b/i.test(words) || /^[,;]/.test(words)) return undefined;
  if (task.isDryRun) return DRY_RUN;
  const viewer = viewerOf(task);
  if (/^(my|i) /i.test(words) && (await forgetSetting(memory, viewer, words)))
    return say("Forgotten. I will no longer go by that.");
  const result = await forget(memory, viewer, words);
  const isAside = result.kind === "unknown" && !opening.includes("that") && /[,;.] /.test(words);
  return isAside ? undefined : forgettingBlocks(result, "memory");
};

const curating: Reader = async (memory, task, text) => {
  const [first, verb = "", ...rest] = text
    .toLowerCase()
    .replace(/[.!?]+$/, "")
    .split(/[\s,]+/);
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
    const text = task.text.trim().replace(COURTESY, "");
    for (const read of [remembering, forgetting, asking, curating, stating]) {
      const blocks = await read(memory, task, text).catch((error: unknown) => {
        if (error instanceof KnackError && ["usage", "refused"].includes(error.fault)) return say(error.message);
        throw error;
      });
      if (blocks) return { kind: "notice", blocks, actions: [] };
    }
    return undefined;
  };
}
