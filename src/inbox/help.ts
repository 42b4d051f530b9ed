// Requests about Knack itself: help, the lessons, the console, the digest, and how an answer came about. None needs a model.
import { DAY_MS } from "../base/clock.ts";
import { KnackError } from "../base/errors.ts";
import { type Action, type Block, type Message, notice, placeKey, type Task, textBlock } from "../base/task.ts";
import { plural } from "../base/text.ts";
import { isServed, mayUse, requesterOf, visibilityFrom } from "../library/scope.ts";
import { switchDigest } from "../manage/digest.ts";
import { lessonFacts, lessonWords, rulebook } from "../manage/rulebook.ts";
import { isThanks } from "../observe/read-reply.ts";
import type { Method } from "../store/library-records.ts";
import { explainRun } from "../work/explain.ts";
import type { Workplace } from "../work/workplace.ts";
import { whyShutOut } from "./arrivals.ts";
import type { Command } from "./types.ts";

const whole = (phrases: string): RegExp =>
  new RegExp(
    `^(?:(?:hi|hey|hello|ok|thanks|please|can you|could you)[\\s,.!]+)*(?:${phrases})(?:,? please)?[\\s.!?]*$`,
    "i",
  );
const HELP = whole(
  "|\\?|hi|hey|hello|/?help(?: me)?|what (?:can|do) you do(?: here| for me)?|what can you help(?: me)? with|how do (?:i use you|you work)",
);
const HOW = whole(
  "(?:how did you|(?:explain|show me|tell me) how you) (?:get|got|work out|worked out|calculated?|arrived? at|(?:come|came) up with) (?:that|this|it|these|those)(?: answer| numbers?| figures?)?|how did you work (?:that|this|it) out|where did (?:that|this|these|those)(?: numbers?| figures?)? come from|show (?:me )?your (?:work(?:ing)?|steps|sources)",
);
const CONSOLE = whole("(?:(?:open|show me|sign in to|log in to) )?(?:the )?(?:web )?console(?: link)?|sign in|log ?in");
const DAYS_BACK = { today: 1, week: 7, month: 31 };
const LESSONS = whole(
  "(?:what(?: have|['’]ve| did) you learn(?:ed|t)?|(?:(?:show|list)(?: me)? )?(?:your |the |all )*(?:lessons|rulebook))(?: (?:today|(?:this|in the (?:last|past)) (?:week|month)|lately|recently|so far))?",
);
/** A method's first examples are its plainest. */
const EXAMPLES_TO_CHOOSE_FROM = 3;
const MOST_LESSONS = 10;
const DIGEST = "(?:the |my )?(?:weekly )?digests?";
const digestSwitch = (state: string, verbs: string): RegExp =>
  whole(`(?:(?:turn|switch) )?${DIGEST} ${state}|(?:(?:turn|switch) ${state}|${verbs}) ${DIGEST}`);
const DIGEST_ON = digestSwitch("on", "start|enable");
const DIGEST_OFF = digestSwitch("off", "stop|disable");

export const SIGN_IN: Action = { name: "console", target: "", label: "Sign in to the console" };

export const asksHow = (text: string): boolean => HOW.test(text.trim());

const worksHere = (knack: Workplace, task: Task): boolean => isServed(requesterOf(task), knack.policy);

async function usableHere(knack: Workplace, task: Task): Promise<Method[]> {
  return (await knack.store.methods.list()).filter((method) => mayUse(method, requesterOf(task), knack.policy));
}

async function help(knack: Workplace, task: Task): Promise<Message> {
  const methods = await usableHere(knack, task);
  if (methods.length === 0 && !worksHere(knack, task)) return notice("I do not work in this channel.");
  const isSlack = task.place.surface === "slack";
  const items = methods.map(({ profile: { title, description, routing } }) => {
    const [example] = routing.examples.slice(0, EXAMPLES_TO_CHOOSE_FROM).toSorted((a, b) => a.length - b.length);
    return `${title}: ${description.trim()}${example ? ` For example: “${example}”` : ""}`;
  });
  const ways = [
    ...(knack.model && worksHere(knack, task)
      ? [
          "Ask for other work too. I try it with my tools and mark the answer as unchecked. Once you confirm or correct it, it becomes a method.",
        ]
      : []),
    knack.model
      ? "Reply to an answer to correct it. I check a revision before I reuse it."
      : "Reply to an answer with the right figures, as name=amount, to correct it. Corrections in words need a model, and none is set.",
    "“How did you get that?” shows an answer's arithmetic and sources. “Draft a reply” gives text for the customer.",
    "“What have you learned this week?” lists the lessons, and lets you withdraw your own.",
    "“Remember that …”, “what do you know about …?” and “forget …” use my memory.",
    ...(isSlack ? ["“Digest on” brings a weekly digest of lessons here. My Home tab shows what I have learned."] : []),
  ];
  return notice(
    [
      items.length > 0
        ? { kind: "list", title: "What I can do for you here", items }
        : { kind: "text", text: "No method is open to you here." },
      { kind: "list", title: "Working with me", items: ways },
    ],
    isSlack ? [SIGN_IN] : [],
  );
}

async function explainLatest(knack: Workplace, task: Task): Promise<Message> {
  const runs = await knack.store.runs.list({ place: placeKey(task.place) });
  const run = runs.findLast(({ report }) => report) ?? runs.at(-1);
  if (!run) return notice("Ask me that in the thread of an answer.");
  const refusal = await whyShutOut(knack, run, requesterOf(task));
  if (refusal) throw new KnackError("refused", refusal);
  return notice(await explainRun(knack, run));
}

/** Everyone in this place reads the reply, so it holds only what was said to all of them. */
async function listLessons(knack: Workplace, task: Task): Promise<Message> {
  const [, days] = Object.entries(DAYS_BACK).find(([word]) => task.text.toLowerCase().includes(word)) ?? [];
  const since = days ? new Date(knack.clock().getTime() - days * DAY_MS).toISOString() : undefined;
  const visibility = await visibilityFrom(knack, task.asker, [requesterOf(task)]);
  const usable = new Set((await usableHere(knack, task)).map(({ profile }) => profile.id));
  const entries = (await rulebook(knack.store, visibility, { since })).filter(({ methodId }) => usable.has(methodId));
  const period = days ? `in the last ${days === 1 ? "24 hours" : `${days} days`}` : "so far";
  if (entries.length === 0) return notice(`I have had no lesson ${period}. Reply to an answer to give me one.`);
  const shown = entries.slice(0, MOST_LESSONS);
  const rest = entries.length > shown.length ? ` These are the newest ${shown.length}, and my Home tab has all.` : "";
  return notice(
    [
      { kind: "text", text: `I have had ${plural(entries.length, "lesson")} ${period}.${rest}`, isStrong: true },
      ...shown.flatMap((entry, at): Block[] => [
        textBlock(`${at + 1}. ${lessonWords(entry)}`),
        { kind: "footnote", text: lessonFacts(entry) },
      ]),
    ],
    shown.flatMap(({ actions }, at) =>
      actions.filter(({ name }) => name === "withdraw").map((action) => ({ ...action, label: `Withdraw ${at + 1}` })),
    ),
  );
}

function offerConsole({ place }: Task): Message {
  // Others can read this thread, so the link itself comes only to whoever clicks.
  return place.surface === "slack"
    ? notice("Click for a sign-in link that only you can see.", [SIGN_IN])
    : notice("Get a sign-in link from my Home tab in Slack, or with `knack console`.");
}

async function setDigest(knack: Workplace, task: Task, isOn: boolean): Promise<Message> {
  if (task.place.surface !== "slack") return notice("The digest is switched on and off in Slack.");
  const isAlone = task.audience === `person:${task.asker.id}`;
  if (isOn && !isAlone && !worksHere(knack, task) && (await usableHere(knack, task)).length === 0)
    return notice("I do not work in this channel.");
  return notice(await switchDigest(knack, requesterOf(task), isOn));
}

export function helpCommand(knack: Workplace): Command {
  return async (task) => {
    const text = task.text.trim();
    // "Help" under a customer's question asks for help with that question.
    const hasSubject = task.earlier.length > 0 || task.links.length > 0;
    if (HELP.test(text) && !isThanks(text) && !(hasSubject && /^$|help me|(can|could) you help\W*$/i.test(text)))
      return help(knack, task);
    if (asksHow(text)) return explainLatest(knack, task);
    if (LESSONS.test(text)) return listLessons(knack, task);
    if (CONSOLE.test(text)) return offerConsole(task);
    if (DIGEST_ON.test(text) || DIGEST_OFF.test(text)) return setDigest(knack, task, DIGEST_ON.test(text));
    return undefined;
  };
}
