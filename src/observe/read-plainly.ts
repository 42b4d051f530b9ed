// Replies that can be read with no model.
import { inputsIn, withoutNulls } from "../work/choose-method.ts";
import { figureKeyFor } from "./figures.ts";
import { figureNamesOf, type Reading, type Reply } from "./reading.ts";

const whole = (phrases: string): RegExp => new RegExp(`^(?:${phrases})[\\s.!]*$`, "iu");
const IT_IS = "(?:(?:that|this|it)(?:'s| is| looks| seems)? )?";
const BARE_WRONG = whole(
  `(?:(?:no|nope|hmm+)[,.]? )?${IT_IS}(?:wrong|incorrect|off|not (?:right|correct)|(?:isn't|doesn't (?:look|seem)) (?:right|correct))`,
);
const CONFIRMATION = whole(
  `(?:yes,? )?(?:${IT_IS}correct|(?:that |this )?looks right|(?:that|this)(?:'s| is) right|confirmed)(?:,? thanks?(?: you)?)?`,
);
const WITHDRAWAL = whole(
  "(?:please |i )?(?:withdraw|retract|ignore|cancel|never ?mind) (?:my|that|the) (?:last )?correction|withdraw(?: that)?|i take (?:that|it) back",
);
const PAIR = /([\p{L}][\p{L}\p{N}_-]*)\s*[=:]\s*(.+?)(?=[\s,;]+(?:and\s+)?[\p{L}][\p{L}\p{N}_-]*\s*[=:]|[\s,;.]*$)/gsu;
const WRONG_INPUT =
  /\b(?:wrong|not (?:that|this|the right)) (?:one|customer|account|company|contact|month|invoice)\b|\b(?:i|they|we) meant\b/i;
const FOLLOW_UP = /^(?:ok,? |thanks[,.!]? )?(?:and|what about|how about|same (?:thing )?for|now (?:do|for))\b/i;
const OBJECTION =
  /\b(?:wrong|incorrect|not|isn't|wasn't|only|actually|should (?:be|have)|instead|always|never|missed|forgot)\b|^no\b/i;

const tidy = (text: string): string => text.replaceAll("’", "'").replaceAll(/[`*]/g, "").trim();

/** `seats=240 proration=120`. With `:`, every name must be a figure, since prose has colons too. */
function pairsIn(text: string, names: Record<string, string>): [string, string][] | undefined {
  const body = text.replace(/^(?:no|correction|actually|it should be|should be)\b[\s,:.]*/i, "");
  const matches = [...body.matchAll(PAIR)];
  const pairs = matches.map(([, name = "", amount = ""]): [string, string] => [name, amount.trim()]);
  const isOnlyPairs =
    matches[0]?.index === 0 &&
    pairs.every(([, amount]) => !/\p{L}{4}|\p{L}\s+\p{L}/u.test(amount) || !/\s/.test(amount));
  if (!isOnlyPairs) return undefined;
  const known = pairs.filter(([name]) => figureKeyFor(name, names) !== undefined).length;
  return known === pairs.length || (body.includes("=") && pairs.some(([, amount]) => /\d/.test(amount)))
    ? pairs
    : undefined;
}

/** Forms so fixed that a model could add nothing. */
export function readFixedForm({ task, run, edition }: Pick<Reply, "task" | "run" | "edition">): Reading | undefined {
  const text = tidy(task.text);
  if (BARE_WRONG.test(text)) return { kind: "unclear" };
  if (CONFIRMATION.test(text)) return { kind: "confirmation" };
  if (WITHDRAWAL.test(text)) return { kind: "withdraw" };
  const typed = pairsIn(text, figureNamesOf({ run, edition }));
  return typed && { kind: "figures", typed };
}

/** The best that can be done for free text when no model is set. */
export function readWithoutModel({ task, isAddressed, run, edition, others }: Reply): Reading {
  const text = tidy(task.text);
  const lower = text.toLowerCase();
  const named = others.find(
    ({ method: { profile } }) => lower.includes(profile.id) || lower.includes(profile.title.toLowerCase()),
  );
  if (named && /\b(?:use|run|method|instead)\b/.test(lower))
    return { kind: "wrong_method", methodId: named.method.profile.id };

  const inputsAfter = (cue: RegExp): Reading & { kind: "follow_up" } => {
    const rest = text.replaceAll(new RegExp(cue, "gi"), " ").replace(/,?\s+not\s.*$/is, "");
    return {
      kind: "follow_up",
      inputs: edition ? withoutNulls(inputsIn({ ...task, text: rest, earlier: [], links: [] }, edition)) : {},
    };
  };
  if (WRONG_INPUT.test(text)) {
    const { inputs } = inputsAfter(WRONG_INPUT);
    return Object.keys(inputs).length > 0 ? { kind: "wrong_input", inputs } : { kind: "unclear" };
  }
  if (FOLLOW_UP.test(text) && (isAddressed || task.asker.id === run.asker.id) && text.length < 80) {
    const reading = inputsAfter(FOLLOW_UP);
    if (Object.keys(reading.inputs).length > 0) return reading;
  }
  const isObjection = run.report !== null && OBJECTION.test(text) && !text.endsWith("?");
  if (isObjection && (isAddressed || /\d/.test(text))) return { kind: "needs_model" };
  return { kind: isAddressed ? "new_task" : "not_for_me" };
}
