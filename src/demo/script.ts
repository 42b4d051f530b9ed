// The story's steps, which the terminal and the web both play. They type and click: the rest is Knack's own doing.
import { KnackError } from "../base/errors.ts";
import { TEAM } from "../base/task.ts";
import { submit } from "../check/gate.ts";
import { ruleBehind } from "../learn/rules.ts";
import { loadEdition } from "../library/methods.ts";
import type { StoredRule } from "../library/suite.ts";
import type { Recipe } from "../method/recipe.ts";
import type { Observation, Row, Verdict } from "../store/library-records.ts";
import type { Workplace } from "../work/workplace.ts";
import { display } from "./slack/block-kit.ts";
import type { At } from "./slack/index.ts";
import type { Stage } from "./stage.ts";

export const METHOD = "billing-support";
export const CHANNEL = "C0SUPPORT";
const [MAYA, SAM, OLIVE] = ["U0MAYA", "U0SAM", "U0OLIVE"];

export const STORY = {
  acme: "Acme is asking in Intercom why their November invoice jumped by $480. Check Stripe and leave an internal billing note on their contact explaining the increase.",
  correction:
    "That's not right. Only 2 seats were added (+$240), $120 is mid-October proration, and $120 is a startup coupon that expired. Always reconcile the whole invoice, with plan changes, coupons and account credit.",
  harbor: "Harbor is asking why their invoice changed by $225. Check Stripe and leave an internal note.",
  lesson:
    "From now on, whenever account credit has paid part of an invoice, add that the credit is not a discount. Customers keep mixing the two up.",
  edit: "Tidy the method, starting from the copy on my laptop.",
};

export interface Step {
  /** What the web's button says. */
  title: string;
  speaker: string;
  text: string;
  /** Resolves once Knack has it, not once Knack is done with it. */
  start(stage: Stage): Promise<unknown>;
}

/** The thread that began with these words. */
export function threadOf({ standIns: { slack } }: Stage, text: string): At {
  const first = slack.messages.find((message) => !message.bot_id && display(message.text).endsWith(text));
  if (!first) throw new KnackError("refused", "The story has not come that far.");
  return { channel: first.channel, ts: first.ts, thread: first.ts };
}

/** Offers the gate a person's edit of the method. */
export async function submitEdit(knack: Workplace, recipe: Recipe, author: string, reason: string): Promise<Verdict> {
  const parentId = (await loadEdition(knack.store, METHOD)).version.id;
  const nothingElse = { observationId: null, targetCheckId: null, profile: null, checks: null, shipped: null };
  return submit(knack, {
    methodId: METHOD,
    kind: "edit",
    recipe,
    parentId,
    author,
    reason,
    audience: TEAM,
    ...nothingElse,
  });
}

/** What has come of the lesson in words so far. */
export interface LastChapter {
  lesson: Observation;
  rule: StoredRule | undefined;
  /** The verdict that promoted its revision, and the rule's row in it. */
  promotion: Verdict | undefined;
  row: Row | undefined;
  /** The gate's verdict on the later edit. */
  edit: Verdict | undefined;
}

export async function lastChapterOf({ app }: Stage): Promise<LastChapter | undefined> {
  const { store } = app.knack;
  const lesson = (await store.observations.list()).find(({ text }) => text.includes(STORY.lesson));
  if (!lesson) return undefined;
  const verdicts = await store.verdicts.list({ method_id: METHOD });
  const promotion = verdicts.find(({ id }) => id === lesson.verdictId);
  return {
    lesson,
    rule: await ruleBehind(store, lesson),
    promotion,
    row: promotion?.rows.find(({ checkId, aspect }) => checkId === lesson.checkId && aspect === "rule"),
    edit: verdicts.findLast(({ candidate }) => candidate.reason === STORY.edit),
  };
}

/** A revision that rewords sentences waits for its teacher, and some wait for an owner. Resolves to who approved. */
export async function approveLesson(stage: Stage): Promise<string | undefined> {
  const { knack, inbox, members } = stage.app;
  const lesson = (await lastChapterOf(stage))?.lesson;
  const waiting = await knack.store.verdicts.list({ state: "waiting" });
  const verdict = waiting.find(({ candidate }) => candidate.observationId === lesson?.id);
  const from = verdict && (await members.person(verdict.teacher?.id ?? OLIVE));
  if (!lesson || !verdict || !from) return undefined;
  const { place, audience } = lesson;
  await inbox.press({ key: verdict.id, from, place, audience, name: "approve", target: verdict.id });
  await knack.store.queue.idle();
  return from.name;
}

/** Whatever the revision was, the method as it stood before it does not follow the lesson. */
async function putBackOldCopy(stage: Stage): Promise<void> {
  const { knack } = stage.app;
  await approveLesson(stage);
  const parentId = (await lastChapterOf(stage))?.promotion?.candidate.parentId;
  if (parentId) await submitEdit(knack, (await knack.store.versions.require(parentId)).recipe, "Maya", STORY.edit);
}

export const STEPS = {
  acme: {
    title: "Ask, as Maya",
    speaker: "Maya",
    text: `@Knack ${STORY.acme}`,
    start: ({ standIns }) => standIns.slack.mention(MAYA, CHANNEL, STORY.acme),
  },
  correction: {
    title: "That answer is wrong: it was not 4 seats. Correct it, as Sam",
    speaker: "Sam",
    text: STORY.correction,
    start: (stage) => stage.standIns.slack.reply(SAM, threadOf(stage, STORY.acme), STORY.correction),
  },
  harbor: {
    title: "See the lesson reused, as Maya",
    speaker: "Maya",
    text: `@Knack ${STORY.harbor}`,
    start: ({ standIns }) => standIns.slack.mention(MAYA, CHANNEL, STORY.harbor),
  },
  lesson: {
    title: "Teach it something in words, as Sam",
    speaker: "Sam",
    text: `@Knack ${STORY.lesson}`,
    start: (stage) => stage.standIns.slack.reply(SAM, threadOf(stage, STORY.harbor), `@Knack ${STORY.lesson}`),
  },
  edit: {
    title: "Try to lose that lesson with an edit, as Maya",
    speaker: "Maya",
    text: "Maya proposes her own copy of the method, which is from before Sam's lesson.",
    start: putBackOldCopy,
  },
} satisfies Record<string, Step>;

/** With its own review on, Knack finds the mistake with no teammate. */
export function stepsFor({ app }: Stage): Step[] {
  return Object.values(STEPS).filter((step) => step !== STEPS.correction || !app.settings.modelReview);
}
