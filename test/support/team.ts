import { randomUUID } from "node:crypto";
import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import { FIRST_ATTEMPT, startOn } from "../../src/demo/stage.ts";
import { loadEdition } from "../../src/library/methods.ts";
import { readFiles } from "../../src/method/folder.ts";
import { writeFiles } from "../../src/method/files.ts";
import { toText } from "../../src/method/render.ts";
import { sumsByKey } from "../../src/method/report.ts";
import { copyInstalledStore } from "./installed-store.ts";
import { startScriptedModel } from "./scripted-model.ts";
import { startStandIns } from "./stand-ins.ts";

export { FIRST_ATTEMPT };
export const [MAYA, SAM, OLIVE] = ["U0MAYA", "U0SAM", "U0OLIVE"];
export const ACME =
  "Acme is asking in Intercom why their November invoice jumped by $480. Check Stripe and leave an internal billing note on their contact explaining the increase.";
export const HARBOR = "Harbor asks why their invoice changed by $225. Please check and leave a note.";
export const JUNIPER = "Why did Juniper Labs' invoice go up?";

/**
 * The real app, store and sandbox on stand-ins for the three services.
 * - `methods`: a methods directory; the demo's first attempt by default, and "shipped" for the real ones.
 * - `replies`: scripted model replies by purpose. With none, no model is set. The model's review is off unless `env` turns it on.
 * - `data`: `{ slack, intercom, stripe }` in place of the demo's.
 * - `prepare`: is given the stand-ins before the app starts.
 * - `socket`: Socket Mode in place of signed events.
 * - `env`, `tools`, `clock`, `log`: passed on to the app.
 */
export async function startTeam({
  methods = FIRST_ATTEMPT,
  replies,
  data,
  socket = false,
  env,
  prepare,
  ...options
} = {}) {
  const standIns = await startStandIns(data);
  await prepare?.(standIns);
  const { slack } = standIns;
  const model = replies && (await startScriptedModel(replies));
  const settings = {
    KNACK_METHODS_DIR: methods === "shipped" ? undefined : methods,
    KNACK_MODEL_REVIEW: "off",
    KNACK_LOG_LEVEL: process.env.KNACK_LOG_LEVEL ?? "silent",
    SLACK_APP_TOKEN: socket ? slack.appToken : undefined,
    OPENAI_BASE_URL: model?.url,
    ...env,
  };
  if (!prepare && !options.clock) await copyInstalledStore(standIns, settings);
  let running = await startOn(standIns, { ...options, env: settings });
  const settle = () => running.app.knack.store.queue.idle();
  const settled = async (action) => {
    const result = await action;
    await settle();
    return result;
  };

  /** Every action waits until Knack has finished all that it starts, learning included. */
  function threadAt(at, asker) {
    const runs = () => team.knack.store.runs.list({ place: `slack:${at.channel}:${at.thread}` });
    const thread = {
      at,
      replies: () => slack.replies(at),
      lastReply: () => slack.replies(at).at(-1)?.text,
      text: () =>
        slack
          .replies(at)
          .map(({ text }) => text)
          .join("\n\n"),
      reply: (text, user = asker) => settled(slack.reply(user, at, text)),
      click: (label, user = asker) => settled(slack.click(user, at, label)),
      async correctByForm(typed, user = asker) {
        await slack.click(user, at, "Correct this");
        await slack.form(user);
        return settled(slack.submit(user, typed));
      },
      runs,
      run: async () => (await runs()).at(-1),
      figures: async () => sumsByKey((await thread.run()).report),
    };
    return thread;
  }

  const team = {
    ...standIns,
    env: { ...standIns.env, ...settings },
    model,
    get app() {
      return running.app;
    },
    get knack() {
      return running.app.knack;
    },
    get url() {
      return running.url;
    },
    settle,
    threadAt,
    ask: async (text, { user = MAYA, channel = "C0SUPPORT" } = {}) =>
      threadAt(await settled(slack.mention(user, channel, text)), user),
    dm: async (text, user = MAYA) => threadAt(await settled(slack.dm(user, text)), user),
    /** Clicks a button in the newest DM that Knack has sent to this person with it. */
    clickInDm: (user, label) =>
      settled(
        slack.click(
          user,
          slack.dms(user).findLast(({ buttons }) => buttons.includes(label)),
          label,
        ),
      ),
    /** Presses a button that a screen still shows, whether or not its message does. Resolves to what the presser reads. */
    async press(user, name, target, channel = "C0SUPPORT") {
      const from = await team.app.members.person(user);
      const arrival = { key: randomUUID(), from, place: { surface: "slack", channel, thread: null }, audience: "team" };
      return toText((await settled(team.app.inbox.press({ ...arrival, name, target })))?.blocks ?? []);
    },
    lastEphemeral: (user = MAYA) => slack.ephemerals(user).at(-1)?.text,
    notes: () => standIns.intercom.notes.map(({ body }) => body),
    searches: () => standIns.stripe.requests.filter(({ url }) => url.pathname.endsWith("/search")).length,
    edition: (id = "billing-support") => loadEdition(team.knack.store, id),
    version: async (id) => (await team.edition(id)).number,
    /** A copy of a method folder, with `edit` applied to its files. */
    async copyFolder(dir, edit = () => {}) {
      const files = await readFiles(dir);
      edit(files);
      const copy = await mkdtemp(join(standIns.env.KNACK_DATA_DIR, "folder-"));
      await writeFiles(copy, files);
      return copy;
    },
    async restart(changes = {}) {
      await running[Symbol.asyncDispose]();
      running = await startOn(standIns, { ...options, env: Object.assign(settings, changes) });
    },
    async [Symbol.asyncDispose]() {
      await running[Symbol.asyncDispose]();
      await model?.close();
      await standIns[Symbol.asyncDispose]();
    },
  };
  return team;
}
