import type { App } from "@slack/bolt";
import type { InputBlock, ModalView } from "@slack/web-api";
import { z } from "zod";
import { KnackError } from "../base/errors.ts";
import { causeOf } from "../base/log.ts";
import { placeKey } from "../base/task.ts";
import type { Arrival, CorrectionForm } from "../inbox/types.ts";
import type { JobKind } from "../store/queue.ts";
import { SlackError } from "../tools/slack/client.ts";
import { plainText, toBlockKit } from "./blocks.ts";
import { admit, explain, giveUpOrRetry, Origin, placeOf, type Reception, slackJob } from "./reception.ts";

const CALLBACK_ID = "knack:correction";
const FIGURE = "figure:";
const COMMENT = "comment";
const MOST_LABEL_CHARS = 2000;

const Subject = z.object({ origin: Origin, runId: z.string() });
/** What Slack sends when a form is submitted. */
export const Submission = z.object({
  user: z.object({ id: z.string() }),
  view: z.object({ id: z.string(), private_metadata: z.string(), state: z.object({ values: z.unknown() }) }),
});
const Values = z.record(z.string(), z.object({ typed: z.object({ value: z.string().nullish() }) }));

const Filled = Subject.extend({ values: z.record(z.string(), z.string()), comment: z.string() });
type Filled = z.infer<typeof Filled>;
const FORM_JOB: JobKind<Filled> = slackJob("slack.form", Filled);

function input(id: string, label: string, element: { initial_value?: string; multiline?: boolean }): InputBlock {
  return {
    type: "input",
    block_id: id,
    optional: true,
    label: plainText(label, MOST_LABEL_CHARS),
    element: { type: "plain_text_input", action_id: "typed", ...element },
  };
}

export function correctionView({ runId, intro, fields }: CorrectionForm, origin: Origin): ModalView {
  return {
    ...modalFrame("Correct this answer", "Send"),
    callback_id: CALLBACK_ID,
    private_metadata: JSON.stringify({ origin, runId }),
    blocks: [
      ...toBlockKit([{ kind: "text", text: intro }]),
      ...fields.map(({ key, label, value }) => input(FIGURE + key, label, value ? { initial_value: value } : {})),
      input(COMMENT, "What should Knack do differently?", { multiline: true }),
    ],
  };
}

function readSubmission(body: unknown): Filled {
  const { user, view } = Submission.parse(body);
  const { origin, runId } = Subject.parse(JSON.parse(view.private_metadata));
  const values = Values.parse(view.state.values);
  const figures = Object.entries(values)
    .filter(([id]) => id.startsWith(FIGURE))
    .map(([id, { typed }]) => [id.slice(FIGURE.length), typed.value ?? ""] as const);
  return {
    origin: { ...origin, key: `slack:form:${view.id}`, user: user.id },
    runId,
    values: Object.fromEntries(figures),
    comment: values[COMMENT]?.typed.value ?? "",
  };
}

export function listenForForms(app: App, reception: Reception): void {
  const { inbox, queue, log } = reception;

  /** Resolves to the problems by block id. While there is one, Slack keeps the form open with all that was typed. */
  async function store(form: Filled): Promise<Record<string, string>> {
    const { origin, runId, values } = form;
    try {
      const problems = Object.entries(await inbox.formProblems(runId, values));
      if (problems.length === 0) await queue.add(FORM_JOB, form, { key: origin.key, group: placeKey(placeOf(origin)) });
      return Object.fromEntries(
        problems.map(([key, text]) => [Object.hasOwn(values, key) ? FIGURE + key : COMMENT, text]),
      );
    } catch (error) {
      log.error({ key: origin.key, cause: causeOf(error) }, "a form could not be stored");
      return { [COMMENT]: explain(error) };
    }
  }

  app.view(CALLBACK_ID, async ({ body, ack }) => {
    const errors = await store(readSubmission(body));
    await (Object.keys(errors).length > 0 ? ack({ response_action: "errors", errors }) : ack());
  });

  queue.handle(FORM_JOB, async ({ origin, ...form }, attempt) => {
    try {
      await inbox.submitForm({ ...(await admit(reception, origin)), ...form });
    } catch (error) {
      await giveUpOrRetry(reception, origin, error, attempt);
    }
  });
}

const MOST_TITLE_CHARS = 24;

/** A form's title and its two buttons. */
export function modalFrame(title: string, submit: string): Pick<ModalView, "type" | "title" | "submit" | "close"> {
  return {
    type: "modal",
    title: plainText(title, MOST_TITLE_CHARS),
    submit: plainText(submit, MOST_TITLE_CHARS),
    close: plainText("Cancel", MOST_TITLE_CHARS),
  };
}

export async function openModal(
  reception: Reception,
  origin: Origin,
  triggerId: string,
  viewFor: (arrival: Arrival) => Promise<ModalView>,
): Promise<void> {
  try {
    const view = await viewFor(await admit(reception, origin));
    await reception.slack.call("open the form", z.unknown(), (web) => web.views.open({ trigger_id: triggerId, view }));
  } catch (error) {
    const isLate = error instanceof SlackError && error.code === "expired_trigger_id";
    const cause = isLate ? new KnackError("limit", "The form took too long to open. Please click again.") : error;
    await giveUpOrRetry(reception, origin, cause, { isLast: true });
  }
}
