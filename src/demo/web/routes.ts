// What the chat's forms do. They type and click in the Slack stand-in, so the real Bolt app does the rest.
import { setTimeout as sleep } from "node:timers/promises";
import { type Context, Hono } from "hono";
import { z } from "zod";
import { hashOf } from "../../base/json.ts";
import { leaveReceipt, type Show } from "../../web/console.ts";
import type { Env } from "../../web/parts.ts";
import { fieldOf } from "../../web/session.ts";
import { CHANNEL, STEPS, stepsFor } from "../script.ts";
import { dmOf, pageOf, type SeenMessage } from "../slack/workspace.ts";
import type { Demo } from "../stage.ts";
import { anchorOf, chatPage } from "./chat.ts";
import { recordPage } from "./records.ts";
import { CAST, OPEN_BASE, type Pane, type Tour } from "./tour.ts";
import { welcomePage } from "./welcome.ts";

const PaneName = z.enum(["channel", "dm", "home"]).catch("channel");
const Anchor = z
  .string()
  .regex(/^[\w-]+$/)
  .catch("");
const FIELD = "field:";
/** After this long the page is shown anyway, and reloads until Knack is done. */
const LONGEST_WAIT_MS = 8000;
/** Knack acknowledges some clicks first, and opens a form or says why not a moment later, outside any job. */
const AFTER_CLICK = { tries: 40, pauseMs: 25 };
/** These leave the story's workspace as it was. */
const READING_BUTTONS = ["How did you get that?", "Draft for customer", "Correct this", "Sign in to the console"];

async function untilIdle({ app }: Demo): Promise<void> {
  await Promise.race([app.knack.store.queue.idle(), sleep(LONGEST_WAIT_MS, undefined, { ref: false })]);
}

const channelOf = (pane: Pane, user: string): string => (pane === "channel" ? CHANNEL : dmOf(user));

/** Gives a function for the messages that have come since. */
function watch({ standIns: { slack } }: Demo, user: string, pane: Pane): () => SeenMessage[] {
  const seen = (): SeenMessage[] => slack.seenBy(user, channelOf(pane, user));
  const known = new Set(seen().map(({ ts }) => ts));
  return () => seen().filter(({ ts }) => !known.has(ts));
}

/** Plays the story's next step. If the visitor has left the script, the steps before it are first played afresh. */
async function playNext(c: Context<Env>, current: Demo, tour: Tour): Promise<string | undefined> {
  const steps = stepsFor(current);
  const step = steps[tour.played];
  // The button may be on a page that has been open since an earlier step.
  if (!step || (await fieldOf(c, "step")) !== String(tour.played)) return undefined;
  let demo = current;
  if (tour.hasStrayed && current.recorded) {
    demo = await tour.restartStory();
    for (const earlier of steps.slice(0, tour.played)) {
      await earlier.start(demo);
      await demo.app.knack.store.queue.idle();
    }
    tour.hasStrayed = false;
    leaveReceipt(c, "You had left the script, so the story was played again up to here, without your detour.");
  }
  await demo.app.knack.store.queue.idle();
  const news = watch(demo, tour.user, "channel");
  await step.start(demo);
  tour.played++;
  await untilIdle(demo);
  return step === STEPS.edit ? "edit" : anchorOf(news()[0]?.ts);
}

export function demoRoutes(demo: Demo, tour: Tour, show: Show): Hono<Env> {
  const { slack } = demo.standIns;

  function stray(c: Context<Env>): void {
    tour.hasStrayed ||= c.var.visit.base !== OPEN_BASE;
  }

  /** Does something once, however often its form is sent, and goes to the place in the chat that `act` names. */
  const doing =
    (act: (c: Context<Env>, pane: Pane) => Promise<string | undefined | void>) =>
    async (c: Context<Env>): Promise<Response> => {
      const pane = PaneName.parse(await fieldOf(c, "pane"));
      const key = hashOf([c.req.path, JSON.stringify(await c.req.parseBody())]);
      if (!(await fieldOf(c, "form")) || !tour.answered.has(key)) tour.answered.set(key, (await act(c, pane)) ?? "");
      const anchor = tour.answered.get(key);
      return c.redirect(`${c.var.visit.base}/chat?pane=${pane}${anchor && `&at=${anchor}#${anchor}`}`, 303);
    };

  const say = doing(async (c, pane) => {
    const [typed, thread] = [(await fieldOf(c, "text")).trim(), (await fieldOf(c, "thread")) || undefined];
    if (!typed) return leaveReceipt(c, "Type something first.");
    // In Slack, Knack acts on most replies only if it is mentioned. A visitor cannot know that.
    const text = pane === "channel" && !/(?<!\S)@(?:Knack|Maya|Sam|Olive)\b/.test(typed) ? `@Knack ${typed}` : typed;
    stray(c);
    const { ts } = await slack.say({ user: tour.user, channel: channelOf(pane, tour.user), thread, text });
    await untilIdle(demo);
    return anchorOf(ts);
  });

  /** Waits for what a click or a form leads to, and says so where the page would not. */
  async function outcomeOf(c: Context<Env>, pane: Pane, news: () => SeenMessage[]): Promise<string | undefined> {
    await untilIdle(demo);
    for (let tries = 0; tries < AFTER_CLICK.tries && news().length === 0 && !slack.openForm(tour.user); tries++)
      await sleep(AFTER_CLICK.pauseMs);
    if (slack.openForm(tour.user)) return undefined;
    const [first] = news();
    if (!first || pane === "home") leaveReceipt(c, first ? pageOf(first.blocks ?? []).text || first.text : "Done.");
    return anchorOf(first?.ts ?? (await fieldOf(c, "ts")));
  }

  const click = doing(async (c, pane) => {
    const [label, ts, thread] = [await fieldOf(c, "label"), await fieldOf(c, "ts"), await fieldOf(c, "thread")];
    const at = pane === "home" ? pane : { channel: channelOf(pane, tour.user), ts, thread };
    const news = watch(demo, tour.user, pane);
    tour.problems = {};
    try {
      await slack.click(tour.user, at, label, await fieldOf(c, "value"));
    } catch {
      return leaveReceipt(c, "That button is no longer there. This is how things stand now.");
    }
    if (!READING_BUTTONS.includes(label)) stray(c);
    return (await outcomeOf(c, pane, news)) ?? anchorOf(ts);
  });

  const submit = doing(async (c, pane) => {
    const back = anchorOf(await fieldOf(c, "ts"));
    if (!slack.openForm(tour.user) || (await fieldOf(c, "cancel"))) {
      slack.closeForm(tour.user);
      return back;
    }
    const fields = Object.entries(await c.req.parseBody()).filter(([name]) => name.startsWith(FIELD));
    const typed = Object.fromEntries(fields.map(([name, value]) => [name.slice(FIELD.length), String(value)]));
    const news = watch(demo, tour.user, pane);
    tour.problems = await slack.submit(tour.user, typed);
    if (Object.keys(tour.problems).length > 0) return back;
    stray(c);
    return outcomeOf(c, pane, news);
  });

  const open = doing(async (c, pane) => {
    slack.closeForm(tour.user);
    const user = await fieldOf(c, "user");
    if (Object.hasOwn(CAST, user)) tour.user = user;
    if (pane === "home") await slack.openHome(tour.user);
  });

  return new Hono<Env>()
    .get("/demo", (c) => show(c, welcomePage(c.var.visit, demo, tour)))
    .get("/sign-in", (c) => c.redirect(`${c.var.visit.base}/`, 303))
    .get("/record", (c) => show(c, recordPage(c.var.visit, demo, c.req.query("url") ?? "")))
    .get("/chat", async (c) => {
      const { visit } = c.var;
      const isBusy = (await visit.knack.store.jobs.backlog()).some(({ lane }) => lane !== "schedule");
      const pane = PaneName.parse(c.req.query("pane"));
      if (pane === "home" && !slack.home(tour.user)) await slack.openHome(tour.user);
      return show(c, await chatPage({ demo, tour, visit, pane, isBusy, at: Anchor.parse(c.req.query("at")) }));
    })
    .post("/chat/say", say)
    .post(
      "/chat/suggestion",
      doing(async (c) => (c.var.visit.base === OPEN_BASE ? undefined : playNext(c, demo, tour))),
    )
    .post("/chat/click", click)
    .post("/chat/submit", submit)
    .post("/chat/open", open)
    .post("/chat/as", open)
    .post("/chat/restart", async (c) => {
      await tour.restartStory();
      tour.restartOpen();
      Object.assign(tour, { user: "U0MAYA", played: 0, hasStrayed: false, problems: {} });
      return c.redirect("/demo", 303);
    })
    .post("/act", async (c, next) => {
      stray(c);
      await next();
      await untilIdle(demo);
    });
}
