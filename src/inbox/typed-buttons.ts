// "Add note" and "Draft for customer" in words: people type them in Slack, and Intercom has no buttons.
import { type Message, notice } from "../base/message.ts";
import type { Run } from "../store/run-records.ts";
import { describeWrite } from "../work/answer.ts";
import { plannedWrites } from "../work/writes.ts";
import type { Workplace } from "../work/workplace.ts";

const asked = (request: string): RegExp =>
  new RegExp(
    String.raw`^(?:(?:yes|ok|great|thanks|please|now|also|can you|could you)\W+)*(?:${request})(?:\W+(?:please|too|thanks))*\W*$`,
    "i",
  );
const NOTE = asked(
  "(?:add|leave|write|post|put) (?:(?:that|this|it) as )?(?:an? |the )?(?:internal |billing )*note(?: (?:on|to) (?:their|the) contact| in intercom)?",
);
const DRAFT = asked("draft(?: an? (?:reply|answer|message|response))?(?: (?:for|to) (?:the )?customer)?");

export async function buttonAskedFor({ tools, store }: Workplace, run: Run, text: string): Promise<string | undefined> {
  if (!run.report || !run.method) return undefined;
  // The button sends every waiting write, and asking for a note agrees to no other.
  if (NOTE.test(text.trim()) && run.writes.every(({ tool }) => tools.get(tool)?.isNote)) return "write";
  if (!DRAFT.test(text.trim())) return undefined;
  const hasDraft = run.report.reply || (await store.methods.get(run.method.id))?.profile.customerDraft;
  return hasDraft ? "draft" : undefined;
}

export async function receiptFor(knack: Workplace, run: Run): Promise<Message> {
  const said = (await plannedWrites(knack, run)).flatMap((planned) => describeWrite(planned, run, false));
  return notice(said.join(" ") || "That answer has no note to add.");
}
