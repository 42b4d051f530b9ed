import type { App } from "@slack/bolt";
import { z } from "zod";
import { placeKey } from "../base/task.ts";
import type { JobKind } from "../store/queue.ts";
import { ACTION_ID } from "./blocks.ts";
import { correctionView, openModal } from "./form.ts";
import { admit, giveUpOrRetry, Origin, placeOf, type Reception, slackJob, whisper } from "./reception.ts";

export const AnyClick = z.object({
  trigger_id: z.string(),
  user: z.object({ id: z.string() }),
  actions: z.tuple([z.object({ action_id: z.string(), value: z.string().default(""), action_ts: z.string() })]),
});

const Click = AnyClick.extend({
  channel: z.object({ id: z.string() }).nullish(),
  // An ephemeral message comes with a container alone.
  container: z.object({ thread_ts: z.string().optional() }).optional(),
  message: z.object({ ts: z.string(), thread_ts: z.string().optional() }).optional(),
});

const Pressed = z.object({ origin: Origin, name: z.string(), target: z.string() });
const PRESS_JOB: JobKind<z.infer<typeof Pressed>> = slackJob("slack.press", Pressed);

export function listenForButtons(app: App, reception: Reception): void {
  const { slack, inbox, queue } = reception;

  app.action(ACTION_ID, async ({ body, ack }) => {
    const { trigger_id, user, channel, container, message, actions } = Click.parse(body);
    const [{ action_id, action_ts, value: target }] = actions;
    const name = action_id.replace(ACTION_ID, "$1");
    const parent = message?.thread_ts ?? container?.thread_ts;
    const origin: Origin = {
      key: `slack:press:${user.id}:${action_ts}`,
      user: user.id,
      channel: channel?.id ?? user.id,
      thread: parent ?? message?.ts ?? null,
      isInThread: parent !== undefined && parent !== message?.ts,
    };
    if (name === "correct") {
      // The trigger lives for 3 s, so this cannot wait in the queue. Nothing is lost if it fails: the button stays.
      await ack();
      return openModal(reception, origin, trigger_id, async (arrival) =>
        correctionView(await inbox.correctionForm(target, arrival), origin),
      );
    }
    // Each owner has this button in a DM of their own, and two at once must not both write the note.
    const group = name === "put-right" ? `put-right:${target}` : placeKey(placeOf(origin));
    await queue.add(PRESS_JOB, { origin, name, target }, { key: origin.key, group });
    await ack();
  });

  queue.handle(PRESS_JOB, async ({ origin, name, target }, attempt) => {
    try {
      const reply = await inbox.press({ ...(await admit(reception, origin)), name, target });
      if (reply) await whisper(slack, origin, reply);
    } catch (error) {
      await giveUpOrRetry(reception, origin, error, attempt);
    }
  });
}
