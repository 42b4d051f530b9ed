import { type Block, textBlock } from "../base/task.ts";
import { plural } from "../base/text.ts";
import type { Knowledge } from "./ask.ts";
import { type Health, type ReviewItem, UNDO_DAYS } from "./curation/changes.ts";
import { asLine, type Remembered } from "./describe.ts";
import type { Forgetting } from "./forget.ts";
import { Scope } from "./records.ts";

const MOST_SHOWN = 20;

const withId = (item: Remembered): string => `${asLine(item)} [${item.id}]`;

function listOf(items: Remembered[], title: string, show = asLine): Block[] {
  const more = items.length > MOST_SHOWN ? [`and ${items.length - MOST_SHOWN} more`] : [];
  return items.length > 0 ? [{ kind: "list", title, items: [...items.slice(0, MOST_SHOWN).map(show), ...more] }] : [];
}

export function knowledgeBlocks({ items, omitted }: Knowledge): Block[] {
  if (items.length === 0) return [textBlock("I have nothing on that.")];
  const more = omitted > 0 ? `${omitted} more did not fit; ask something narrower. ` : "";
  return [
    { kind: "list", items: items.map(asLine) },
    { kind: "footnote", text: `${more}From memory, not from the live records.` },
  ];
}

/** `command` is how the reader gives Knack a memory command where they are. */
export function forgettingBlocks(forgetting: Forgetting, command: string): Block[] {
  if (forgetting.kind === "unknown") return [textBlock("I found nothing like that to forget.")];
  if (forgetting.kind === "unclear")
    return [
      ...listOf(forgetting.items, "Several things fit, so I forgot nothing", withId),
      textBlock(`Pick one with “${command} forget ID”.`),
    ];
  const undo = `“${command} undo ${forgetting.changeId}” brings it back. After ${UNDO_DAYS} days it is deleted for good.`;
  return [...listOf(forgetting.items, "Forgotten"), { kind: "footnote", text: undo }];
}

/** What accepting a change would do to each of its items. */
export function sidesOf({ kind, retires, activates, keeps }: ReviewItem): [label: string, items: Remembered[]][] {
  const isHeldFact = kind === "contradiction" && activates.length > 0;
  return [
    ["Out", retires],
    [isHeldFact ? "Out" : "Stays", keeps],
    ["In", activates],
  ];
}

export function reviewBlocks(queue: ReviewItem[]): Block[] {
  return queue.flatMap((change): Block[] => {
    const { id, title } = change;
    const items = sidesOf(change).flatMap(([label, side]) =>
      side.slice(0, MOST_SHOWN).map((item) => `${label}: ${asLine(item)}`),
    );
    return [
      { kind: "text", text: `${title} [${id}]`, isStrong: true },
      { kind: "list", items },
    ];
  });
}

export function healthBlocks({ facts, notes, ...faults }: Health): Block[] {
  const rows = Object.entries(faults).map(([name, count]) => ({ value: String(count), name, detail: "" }));
  return [textBlock(`${plural(facts, "fact")} and ${plural(notes, "note")}.`), { kind: "figures", rows }];
}

const SCOPE_MEANINGS: Record<Scope, string> = {
  keep: "keep new facts and notes by or about you",
  work: "use them in my work",
  share: "show them to others",
  model: "send them to a model",
};

export function consentBlocks(granted: Scope[]): Block[] {
  const items = Scope.options.map(
    (scope) => `${scope}: I may${granted.includes(scope) ? "" : " not"} ${SCOPE_MEANINGS[scope]}`,
  );
  return [{ kind: "list", title: "Your consent", items }];
}
