// The console with a chat pane. It only types and clicks in the Slack stand-in, so the real Bolt app does the rest.
import { type Context, Hono } from "hono";
import { z } from "zod";
import { serveConsole, type ServedConsole } from "../../app/server.ts";
import type { Show } from "../../web/console.ts";
import { fieldOf, type Site, startSession } from "../../web/session.ts";
import type { Env } from "../../web/parts.ts";
import { dmOf, waitFor } from "../slack/workspace.ts";
import type { Demo } from "../stage.ts";
import { CHANNEL } from "../story.ts";
import { CAST, chatPage, nextLine, type Pane } from "./page.ts";
import { CHAT_STYLE } from "./style.ts";

const PaneName = z.enum(["channel", "dm", "home"]).catch("channel");
const FIELD = "field:";
/** Knack acknowledges these clicks first, and then opens a form or says why not. */
const OPENS_FORM = ["Correct this", "Change scope"];

async function actAs(c: Context, site: Site, id: string): Promise<void> {
  const person = Object.hasOwn(CAST, id) ? await site.members.person(id) : undefined;
  if (person) await startSession(c, site, person);
}

function chatRoutes(demo: Demo, site: Site, show: Show): Hono<Env> {
  const { slack } = demo.standIns;
  /** What was wrong with the form that each person last sent. */
  const problems = new Map<string, Record<string, string>>();

  /** Does something as the signed-in person, and goes back to their pane. */
  const doing =
    (act: (c: Context<Env>, user: string, pane: Pane) => Promise<unknown>) =>
    async (c: Context<Env>): Promise<Response> => {
      const pane = PaneName.parse(await fieldOf(c, "pane"));
      await act(c, c.var.visit.visibility.person.id, pane);
      return c.redirect(`/chat?pane=${pane}`, 303);
    };

  const say = doing(async (c, user, pane) => {
    const [typed, thread] = [(await fieldOf(c, "text")).trim(), (await fieldOf(c, "thread")) || undefined];
    const needsMention = pane === "channel" && !thread && !typed.includes("@Knack");
    const channel = pane === "dm" ? dmOf(user) : CHANNEL;
    if (typed) await slack.say({ user, channel, thread, text: needsMention ? `@Knack ${typed}` : typed });
  });

  const suggest = doing(async () => {
    const line = nextLine(demo);
    if (line) await slack.say({ ...line, channel: CHANNEL, text: line.thread ? line.text : `@Knack ${line.text}` });
  });

  const click = doing(async (c, user, pane) => {
    const [label, ts, thread] = [await fieldOf(c, "label"), await fieldOf(c, "ts"), await fieldOf(c, "thread")];
    const at = pane === "home" ? pane : { channel: pane === "dm" ? dmOf(user) : CHANNEL, ts, thread };
    const ephemeralCount = slack.ephemerals(user).length;
    problems.delete(user);
    // The button may have gone since the page was shown. The fresh page then shows how things stand.
    const isClicked = await slack.click(user, at, label, await fieldOf(c, "value")).then(
      () => true,
      () => false,
    );
    if (isClicked && OPENS_FORM.includes(label))
      await waitFor("a form", () => slack.openForm(user) ?? slack.ephemerals(user)[ephemeralCount]);
  });

  const submit = doing(async (c, user) => {
    if (!slack.openForm(user) || (await fieldOf(c, "cancel"))) return slack.closeForm(user);
    const fields = Object.entries(await c.req.parseBody()).filter(([name]) => name.startsWith(FIELD));
    const typed = Object.fromEntries(fields.map(([name, value]) => [name.slice(FIELD.length), String(value)]));
    problems.set(user, await slack.submit(user, typed));
  });

  const open = async (user: string, pane: Pane): Promise<void> => {
    slack.closeForm(user);
    if (pane === "home") await slack.openHome(user);
  };
  const switchPerson = doing(async (c, _user, pane) => {
    const user = await fieldOf(c, "user");
    await actAs(c, site, user);
    if (Object.hasOwn(CAST, user)) await open(user, pane);
  });

  return new Hono<Env>()
    .get("/chat", async (c) => {
      const { visit } = c.var;
      const isBusy = (await visit.knack.store.jobs.backlog()).length > 0;
      const pane = PaneName.parse(c.req.query("pane"));
      return show(
        c,
        await chatPage({ demo, visit, pane, isBusy, problems: problems.get(visit.visibility.person.id) ?? {} }),
      );
    })
    .post("/chat/say", say)
    .post("/chat/suggestion", suggest)
    .post("/chat/click", click)
    .post("/chat/submit", submit)
    .post(
      "/chat/open",
      doing((_c, user, pane) => open(user, pane)),
    )
    .post("/chat/as", switchPerson);
}

/** Its `url` lets anyone on this machine in as Maya: the workspace is made up, and goes when the demo stops. */
export async function serveWebDemo(demo: Demo): Promise<ServedConsole> {
  const served = await serveConsole(demo.app, {
    tabs: [{ path: "/chat", label: "Chat" }],
    style: CHAT_STYLE,
    routes: (site, show) => ({
      open: new Hono().get("/demo", async (c) => {
        await actAs(c, site, "U0MAYA");
        return c.redirect("/chat", 303);
      }),
      signedIn: chatRoutes(demo, site, show),
    }),
  });
  return { ...served, url: `${served.url}/demo` };
}
