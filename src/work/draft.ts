// The reply that a teammate can paste to the customer. Knack never sends it.
import { KnackError } from "../base/errors.ts";
import { type Message, notice, strongBlock, textBlock } from "../base/task.ts";
import { draftForCustomer } from "../method/render.ts";
import type { Run } from "../store/run-records.ts";
import { ruleWarnings } from "./live-rules.ts";
import { recipeBehind } from "./run-method.ts";
import { standingOf } from "./standing.ts";
import { translate } from "./translate.ts";
import type { Workplace } from "./workplace.ts";

const NOT_SENT = "I have not sent it, and never will.";

export interface DraftWishes {
  /** In the teammate's own words. */
  language?: string | undefined;
  /** Whom it was asked for, if the answer names no such person. They may be another customer. */
  stranger?: string | undefined;
}

/** The model sees the draft alone, so nothing internal can reach a translation. */
export async function draftMessage({ store, model }: Workplace, run: Run, wishes: DraftWishes = {}): Promise<Message> {
  const { language, stranger } = wishes;
  const { whyNotDraft } = await standingOf(store, run);
  const recipe = await recipeBehind(store, run);
  if (whyNotDraft || !run.report || !recipe)
    throw new KnackError("refused", `There is no draft for that answer. ${whyNotDraft}`);
  const draft = draftForCustomer(run.report, recipe.figures);
  const doubts = [
    ...(stranger
      ? [strongBlock(`This answer names no “${stranger}”. Check that it is about the right customer.`)]
      : []),
    ...(await ruleWarnings(store, run)),
  ];
  const toPaste = (opening: string, text: string): Message =>
    notice([...doubts, textBlock(opening), { kind: "code", text }]);
  if (language === undefined) return toPaste(`A draft to paste. ${NOT_SENT}`, draft);
  const untranslated = (why: string): Message => toPaste(`${why} Here is the draft, untranslated. ${NOT_SENT}`, draft);
  if (!model) return untranslated("Translating needs a model, and none is set.");
  try {
    const translation = await translate(model, draft, language);
    const checked = "I checked that its amounts, dates and links are the original's, but not its wording.";
    const opening = `A draft to paste, translated into ${translation.language} by a model. ${checked} ${NOT_SENT}`;
    return toPaste(opening, translation.text);
  } catch (error) {
    if (!(error instanceof KnackError)) throw error;
    return untranslated(error.fault === "refused" ? error.message : `I could not translate it. ${error.message}`);
  }
}
