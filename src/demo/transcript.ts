import { styleText } from "node:util";
import { z } from "zod";
import { stripControls } from "../base/text.ts";
import { KitBlock } from "./slack/block-kit.ts";
import type { SlackStandIn } from "./slack/index.ts";
import { pageOf } from "./slack/workspace.ts";

const WIDTH = 104;
const LONGEST_DIFF = 45;
const DIFF_COLOURS: Record<string, "green" | "red"> = { "+": "green", "-": "red" };

export interface Transcript {
  heading(text: string): void;
  narrate(text: string): void;
  person(name: string, text: string): void;
  /** Every message that Knack has posted since the last call, as it first appeared. */
  knack(): void;
  /** Lines that are laid out already. */
  block(text: string): void;
  diff(patch: string): void;
}

function wrap(text: string, indent: string): string {
  const breaks = new RegExp(`(.{1,${WIDTH - indent.length}})(?: +|$)|(\\S+) *`, "g");
  return stripControls(text)
    .split("\n")
    .flatMap((line) =>
      [...line.matchAll(breaks)].map(
        ([, fits, long], index) => indent + (index > 0 && line.startsWith("• ") ? "  " : "") + (fits ?? long),
      ),
    )
    .join("\n");
}

export function createTranscript(slack: SlackStandIn, write: (text: string) => void): Transcript {
  let shown = 0;
  const speak = (name: string, text: string): void => write(`\n  ${name}\n${wrap(text, "  │ ")}`);
  return {
    heading: (text) => write(`\n${styleText("bold", `── ${text} `.padEnd(WIDTH, "─"))}`),
    narrate: (text) => write(`\n${wrap(text, "")}`),
    person: (name, text) => speak(styleText("yellow", name), text),
    knack(): void {
      const posts = slack.requests.filter(({ url }) => url.pathname.endsWith("chat.postMessage"));
      for (const { body } of posts.slice(shown)) {
        const { text, buttons } = pageOf(
          z.array(KitBlock).parse(JSON.parse(new URLSearchParams(body).get("blocks") ?? "[]")),
        );
        speak(styleText("cyan", "Knack"), [text, buttons.map((label) => `[${label}]`).join(" ")].join("\n"));
      }
      shown = posts.length;
    },
    block: (text) => write(`\n${stripControls(text).replaceAll(/^/gm, "  ")}`),
    diff(patch: string): void {
      const lines = stripControls(patch).split("\n");
      const coloured = lines
        .slice(0, LONGEST_DIFF)
        .map((line) => `  ${styleText(DIFF_COLOURS[line.charAt(0)] ?? "dim", line)}`);
      write(
        [
          "",
          ...coloured,
          ...(lines.length > LONGEST_DIFF ? [`  … and ${lines.length - LONGEST_DIFF} more lines`] : []),
        ].join("\n"),
      );
    },
  };
}
