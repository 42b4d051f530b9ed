// Sign-in links and sessions of the console. They are in the store, so any process can issue or honour one.
import { randomBytes } from "node:crypto";
import { z } from "zod";
import { HOUR_MS } from "../base/clock.ts";
import { KnackError } from "../base/errors.ts";
import { hashOf } from "../base/json.ts";
import { type Message, notice, type Person } from "../base/task.ts";
import type { Workplace } from "../work/workplace.ts";

export const LINK_MINUTES = 10;
export const SESSION_HOURS = 12;
/** The mark under which a running console keeps its own address. */
export const CONSOLE_ADDRESS = "console-address";

const LIFE_MS = { link: LINK_MINUTES * 60_000, session: SESSION_HOURS * HOUR_MS };
/** A double click sends a form twice, and the browser listens only to the second reply. */
const SECOND_CLICK_MS = 10_000;
const PREFIX = "console-pass:";
const SWEEP_MS = HOUR_MS;

type Kind = keyof typeof LIFE_MS;
type Keeper = Pick<Workplace, "store" | "clock">;

/** `isAdmin` counts only for the operator. A teammate is looked up afresh. */
const Pass = z.object({ id: z.string(), isAdmin: z.boolean(), expiresAt: z.number(), usedBy: z.string().optional() });
export type Pass = z.infer<typeof Pass>;

/** Only a hash is kept, so a copy of the store signs nobody in. */
const markOf = (kind: Kind, token: string): string => PREFIX + hashOf([kind, token]);

export async function issuePass({ store, clock }: Keeper, kind: Kind, { id, isAdmin }: Person): Promise<string> {
  const token = randomBytes(32).toString("hex");
  await store.marks.put(markOf(kind, token), { id, isAdmin, expiresAt: clock().getTime() + LIFE_MS[kind] });
  return token;
}

export async function readPass({ store, clock }: Keeper, kind: Kind, token: string): Promise<Pass | undefined> {
  const pass = Pass.safeParse(await store.marks.get(markOf(kind, token))).data;
  return pass && pass.expiresAt > clock().getTime() ? pass : undefined;
}

/** A link works for one form only. `form` is that form's own random value, and it may be sent again for a moment. */
export async function useLink({ store, clock }: Keeper, token: string, form: string): Promise<boolean> {
  const [usedBy, soon] = [hashOf(form), clock().getTime() + SECOND_CLICK_MS];
  const used = await store.marks.update(markOf("link", token), (mark) => {
    const pass = Pass.parse(mark);
    return (pass.usedBy ?? usedBy) === usedBy
      ? { ...pass, usedBy, expiresAt: Math.min(pass.expiresAt, soon) }
      : undefined;
  });
  return used !== undefined;
}

export function endPass({ store }: Keeper, kind: Kind, token: string): Promise<void> {
  return store.marks.remove(markOf(kind, token));
}

export function schedulePassSweep({ store, clock }: Keeper): void {
  store.queue.every("sweep-passes", SWEEP_MS, async () => {
    const old = await store.marks.idsBefore(new Date(clock().getTime() - LIFE_MS.session));
    await store.marks.removeMany(old.filter((id) => id.startsWith(PREFIX)));
  });
}

export async function signInLink(knack: Workplace, person: Person): Promise<string> {
  const address = knack.policy.consoleUrl ?? (await knack.store.marks.get(CONSOLE_ADDRESS));
  if (typeof address !== "string")
    throw new KnackError(
      "refused",
      "The console is not running. `knack serve` starts it, or logs why not; `knack console --serve` runs it alone.",
    );
  return `${address}/sign-in?token=${await issuePass(knack, "link", person)}`;
}

/** For that person's eyes alone: never post it through the outbox. */
export async function signInMessage(knack: Workplace, person: Person): Promise<Message> {
  const url = await signInLink(knack, person);
  const title = `This link signs you in. It works once, within ${LINK_MINUTES} minutes. Do not pass it on`;
  return notice([{ kind: "links", title, items: [{ label: "Open the console", url }] }]);
}
