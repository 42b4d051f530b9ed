import type { App } from "@slack/bolt";
import type { KnownBlock } from "@slack/web-api";
import { z } from "zod";
import { causeOf } from "../base/log.ts";
import { type Message, notice } from "../base/task.ts";
import { CHANGE_SCOPE, FRONT_PAGE, type HomeContext, homePage, type Section, TURN_PAGE } from "../inbox/home.ts";
import { visibilityOf } from "../library/scope.ts";
import type { Attempt, JobKind } from "../store/queue.ts";
import { plainText, toBlockKit } from "./blocks.ts";
import { AnyClick } from "./buttons.ts";
import { isLessonForm, listenForLessonForms, openLessonForm } from "./lesson-form.ts";
import { admit, explain, giveUpOrRetry, isTurnedAway, Origin, type Reception } from "./reception.ts";
import { listenForScopes, openScopeForm } from "./scope-form.ts";

const HOME_ACTION_ID = /^home:\d+:(.+)$/;
const MOST_HEADING_CHARS = 150;

const Page = z.object({
  methodId: z.string(),
  from: z.int().min(0),
  isHistory: z.boolean().optional(),
  isLessons: z.boolean().optional(),
});
const Opened = z.object({ user: z.string(), tab: z.literal("home"), event_ts: z.string() });
const Click = AnyClick.extend({ view: z.object({ private_metadata: z.string() }) });

const Visit = z.object({
  origin: Origin,
  page: Page,
  press: z.object({ name: z.string(), target: z.string() }).optional(),
});
type Visit = z.infer<typeof Visit>;
const VISIT_JOB: JobKind<Visit> = { name: "slack.home", lane: "work", payload: Visit };

const originOf = (user: string, cause: string): Origin => ({
  key: `slack:home:${user}:${cause}`,
  user,
  channel: user,
  thread: null,
  isInThread: false,
});

function layOut(sections: Section[], receipt: Message | undefined): KnownBlock[] {
  const divider: KnownBlock = { type: "divider" };
  return [
    ...(receipt ? [...toBlockKit(receipt.blocks), divider] : []),
    ...sections.flatMap(({ heading, cards }): KnownBlock[] => [
      { type: "header", text: plainText(heading, MOST_HEADING_CHARS) },
      ...cards.flatMap(({ blocks, actions }) => toBlockKit(blocks, actions, "home")),
    ]),
  ];
}

/** Only its own viewer sees a Home tab, so what a click has to say goes at the top of it. */
export function listenForHome(app: App, reception: Reception, context: HomeContext): void {
  const { slack, inbox, queue, log } = reception;

  async function publish(user: string, page: Visit["page"], receipt: Message | undefined): Promise<void> {
    const person = await context.members.person(user);
    const blocks = person
      ? layOut(await homePage(context, await visibilityOf(context.knack, context.members, person), page), receipt)
      : toBlockKit(notice("I work only for full members of this workspace.").blocks);
    const view = { type: "home" as const, private_metadata: JSON.stringify(page), blocks };
    await slack.call("show App Home", z.unknown(), (web) => web.views.publish({ user_id: user, view }));
  }

  async function visit({ origin, page, press }: Visit, attempt: Attempt): Promise<void> {
    let receipt: Message | undefined;
    try {
      if (press) receipt = await inbox.press({ ...(await admit(reception, origin)), ...press });
    } catch (error) {
      if (!isTurnedAway(error)) return giveUpOrRetry(reception, origin, error, attempt);
      receipt = notice(explain(error));
    }
    await publish(origin.user, page, receipt).catch((error: unknown) => {
      // Trying again would repeat the click. Opening the tab again shows how things stand.
      if (!press) throw error;
      log.warn({ key: origin.key, cause: causeOf(error) }, "App Home was not brought up to date");
    });
  }

  const queueVisit = (next: Visit): Promise<boolean> =>
    queue.add(VISIT_JOB, next, { key: next.origin.key, group: `home:${next.origin.user}` });

  app.event("app_home_opened", async ({ event }) => {
    const opened = Opened.safeParse(event).data;
    if (opened) await queueVisit({ origin: originOf(opened.user, opened.event_ts), page: FRONT_PAGE });
  });

  app.action(HOME_ACTION_ID, async ({ body, ack }) => {
    const { trigger_id: triggerId, user, view, actions } = Click.parse(body);
    const [{ action_id, action_ts, value: target }] = actions;
    const name = action_id.replace(HOME_ACTION_ID, "$1");
    const origin = originOf(user.id, action_ts);
    if (name === CHANGE_SCOPE) {
      await ack();
      return openScopeForm(reception, context, origin, { methodId: target, triggerId });
    }
    if (isLessonForm(name)) {
      await ack();
      return openLessonForm(reception, context, origin, triggerId, { name, id: target, page: view.private_metadata });
    }
    const page = Page.parse(JSON.parse(name === TURN_PAGE ? target : view.private_metadata));
    await queueVisit({ origin, page, ...(name !== TURN_PAGE && { press: { name, target } }) });
    await ack();
  });

  queue.handle(VISIT_JOB, visit);
  listenForLessonForms(app, reception, ({ user, viewId, page, press }) =>
    queueVisit({ origin: originOf(user, viewId), page: Page.parse(JSON.parse(page)), press }),
  );
  listenForScopes(app, reception, context, (user, receipt) => publish(user, FRONT_PAGE, receipt));
}
