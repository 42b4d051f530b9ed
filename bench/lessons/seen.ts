// An answer as a teammate reads it. It is made from the message, and shares no code with what rules are given.
import { z } from "zod";
import type { Block } from "../../src/base/task.ts";

export const Seen = z.object({
  /** False for a question, a refusal, a failure and unconfirmed figures. */
  isAnswer: z.boolean(),
  summary: z.string(),
  sections: z.array(z.object({ title: z.string(), lines: z.array(z.string()) })),
  draftForCustomer: z.string().nullable(),
  /** Whether a click would change something in another system. An internal note does not count. */
  offersWrite: z.boolean(),
});
export type Seen = z.infer<typeof Seen>;

function sectionOf(block: Block): Seen["sections"] {
  switch (block.kind) {
    case "figures":
      return [
        { title: "Figures", lines: block.rows.map(({ name, value, detail }) => `${name}: ${value} ${detail}`.trim()) },
      ];
    case "list":
      return [{ title: block.title ?? "", lines: block.items }];
    case "links":
      return [{ title: block.title, lines: block.items.map(({ label }) => label) }];
    default:
      return [];
  }
}

/** Text in bold is left out: a warning that an answer breaks a lesson quotes the lesson, and would pass for following it. */
export function wordsOf(blocks: Block[]): Pick<Seen, "summary" | "sections"> {
  const texts = blocks.flatMap((block) => (block.kind === "text" && !block.isStrong ? [block.text] : []));
  return { summary: texts.join("\n"), sections: blocks.flatMap(sectionOf) };
}

export const linesUnder = ({ sections }: Seen, title: string): string[] =>
  sections.find((section) => section.title === title)?.lines ?? [];

/** Whether the answer tells the teammate this, anywhere but in the draft. */
export const says =
  (words: RegExp) =>
  ({ summary, sections }: Seen): boolean =>
    words.test([summary, ...sections.flatMap(({ lines }) => lines)].join("\n"));

export const omits =
  (words: RegExp) =>
  (seen: Seen): boolean =>
    !says(words)(seen);

/** 123450 as "1,234.50". */
export const inMajorUnits = (amount: number): string =>
  (Math.abs(amount) / 100).toLocaleString("en-US", { minimumFractionDigits: 2 });
