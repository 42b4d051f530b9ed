import type { ModalView } from "@slack/web-api";
import { z } from "zod";
import { KnackError } from "../base/errors.ts";
import type { Arrival } from "../inbox/types.ts";
import { SlackError } from "../tools/slack/errors.ts";
import { plainText } from "./blocks.ts";
import { admit, giveUpOrRetry, Origin, type Reception } from "./reception.ts";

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
