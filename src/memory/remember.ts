import { KnackError } from "../base/errors.ts";
import type { EarlierMessage } from "../base/task.ts";
import { subjectOfThread } from "./confirmed.ts";
import { believe, factsAbout, isSelf } from "./facts/read.ts";
import {
  ownWords,
  PROMPT_VERSION,
  type Proposal,
  proposeAssertions,
  readStatement,
  requireNoteSize,
  type Statement,
} from "./facts/statements.ts";
import { assertFact } from "./facts/write.ts";
import { grantedScopes, type Guard, guarded, type Memory, sourceOf, type Viewer } from "./guard.ts";
import { factsLeftStanding, keepEnding, keepFact, keepNote, type Kept, receiptFor } from "./keep.ts";
import type { Labels, Source } from "./records.ts";
import { readRemembering } from "./requests.ts";
import { fullName, namedEntity, sentencesOf, termsOf } from "./words.ts";

/** What has no type and matters only in its thread is kept as a session fact, so that it expires like one. */
const REMARK = { subject: "this thread", predicate: "remark" };

/** As a note, a zone that cannot be read would seem to have been set, and change nothing. */
export const NAMES_TIME_ZONE = /^my time[ -]?zone is (\S+(?: \S+)?)$/i;

const together = (kept: Kept[]): Kept => ({
  ids: kept.flatMap(({ ids }) => ids),
  receipt: kept.map(({ receipt }) => receipt).join("\n"),
  needsAnswer: kept.some(({ needsAnswer }) => needsAnswer),
});

const UNNAMED = /^(?:they|their|(?:this|that) (?:customer|account))\b/i;

/** Kept as it stands, "they pay by wire" would be recalled for any customer or for none. */
async function withSubject(memory: Memory, viewer: Viewer, text: string): Promise<string> {
  const [word] = UNNAMED.exec(text) ?? [];
  if (!word) return text;
  const subject = await subjectOfThread(memory, viewer);
  if (!subject) throw new KnackError("usage", `I cannot tell who “${word}” is. Say it again with the name.`);
  const rest = text.slice(word.length).replace(/^['’]re/, " are");
  return `${subject.name}${/^their$/i.test(word) ? "'s" : ""}${rest}`;
}

/** "Northwind is on the Growth plan and pays by wire" holds a fact, which as part of a note could never be corrected. */
function clausesOf(sentence: string, read: (text: string) => Statement | undefined): string[] {
  const [, first = "", rest = ""] = /^(.+?)(?:,? and|;) (.+)$/s.exec(sentence) ?? [];
  const statement = first && !read(sentence) ? read(first) : undefined;
  if (!statement) return [sentence];
  if (read(rest) || /^(?:they|their|it|its)\b/.test(rest)) return [first, ...clausesOf(rest, read)];
  // After a value, "and" may only go on with it: "sales and events lead".
  const isVerb = /^(?:is|has|was|will) /.test(rest) || (/^[a-z]+s /.test(rest) && !first.endsWith(statement.value));
  return isVerb && !/^(?:i|my)$/i.test(statement.subject)
    ? [first, ...clausesOf(`${statement.subject} ${rest}`, read)]
    : [sentence];
}

/** Keeps what a teammate asks Knack to remember, with no model: as typed facts if it all reads so, or else as a note. */
export function remember(memory: Memory, viewer: Viewer, words: string, labels: Labels = {}): Promise<Kept> {
  const read = (sentence: string) => readStatement(sentence, memory.vocabulary, memory.clock());
  return guarded(memory, viewer, { action: "remember" }, async (guard) => {
    // The "not" of "do not forget that …" is no part of what is stated, and would seem to deny it.
    const text = await withSubject(memory, viewer, withoutReminder(words));
    if (termsOf(text).length === 0) throw new KnackError("usage", "Say what I should remember.");
    requireNoteSize(text);
    const zone = read(text) ? undefined : NAMES_TIME_ZONE.exec(text)?.[1];
    if (zone)
      throw new KnackError(
        "usage",
        `I cannot tell which time zone “${zone}” is. Give one such as Europe/Berlin or UTC+2.`,
      );
    const source = sourceOf(viewer, "told");
    const sentences = read(text) ? [text] : sentencesOf(text).flatMap((sentence) => clausesOf(sentence, read));
    const kept: Kept[] = [];
    const rest: string[] = [];
    for (const sentence of sentences) {
      const statement = read(sentence);
      if (!statement) rest.push(sentence);
      else if (statement.isEnding) kept.push(await keepEnding(guard, statement, sentence, labels));
      else kept.push(await keepFact(guard, statement, { source, ...labels }));
    }
    // "They pay yearly" needs its subject, but must not carry a value along that could never be superseded.
    const subjects = sentences.flatMap((sentence) => read(sentence)?.subject ?? []);
    const leans = rest.some((sentence) => /\b(it|its|they|their|them|he|she|his|her)\b/i.test(sentence));
    const context = leans ? [...new Set(subjects)].filter((name) => !isSelf(guard, name)).join(", ") : "";
    if (rest.length > 0) {
      const note = kept.length === 0 ? text : rest.join(" ");
      kept.push(await keepNote(guard, { text: note, context, source, ...labels }));
      kept.push(...(await factsLeftStanding(guard, note)).map((receipt) => ({ ids: [], receipt })));
    }
    return together(kept);
  });
}

/** A bare "remember that" makes this thread's session facts last. */
export function rememberThread(memory: Memory, viewer: Viewer): Promise<Kept> {
  return guarded(memory, viewer, { action: "remember" }, async (guard) => {
    const kept: Kept[] = [];
    for (const { fact } of believe(guard, await guard.facts({ thread: viewer.thread ? [viewer.thread] : [] }))) {
      const source = sourceOf(viewer, "told");
      if (fact.predicate === REMARK.predicate) kept.push(await keepNote(guard, { text: fact.object, source }));
      else {
        const lasting = {
          ...fact,
          objectId: fact.objectId ?? undefined,
          level: "domain" as const,
          confidence: 1,
          source,
        };
        kept.push(await receiptFor(guard, await assertFact(guard, lasting)));
      }
    }
    if (kept.length === 0) throw new KnackError("usage", "Say what I should remember: “remember that …”.");
    return together(kept);
  });
}

async function keepProposal(guard: Guard, proposal: Proposal): Promise<Kept> {
  const source: Source = { ...sourceOf(guard.viewer, "extracted"), promptVersion: PROMPT_VERSION };
  const { level, confidence } = proposal;
  if (guard.memory.vocabulary.predicates.get(proposal.predicate)?.told) {
    try {
      return await keepFact(guard, proposal, { source, level, confidence });
    } catch (error) {
      // A value that does not fit its type is still what the teammate said.
      if (!(error instanceof KnackError) || error.fault !== "usage") throw error;
    }
  }
  const remarks = await factsAbout(guard, [namedEntity(REMARK.subject)]);
  const isRepeated = remarks.some(
    (old) => fullName(old.object) === fullName(proposal.quote) && old.source.message !== source.message,
  );
  if (level !== "session" || isRepeated) return keepNote(guard, { text: proposal.quote, source });
  return keepFact(guard, { ...REMARK, value: proposal.quote, valid: undefined }, { source, level, confidence });
}

/** Keeps what a teammate stated in passing. The model reads it only if it is not plain, and only with their consent. */
export async function keepStatement(
  memory: Memory,
  viewer: Viewer,
  message: { text: string; earlier: EarlierMessage[] },
): Promise<Kept> {
  const { model, vocabulary, clock, log } = memory;
  const words = ownWords(message.text, message.earlier);
  if (termsOf(words).length === 0)
    return { ids: [], receipt: "I keep only what teammates tell me in their own words." };
  const isPlain = sentencesOf(words).every((sentence) => readStatement(sentence, vocabulary, clock()));
  const granted = await grantedScopes(memory, viewer.person.id);
  if (!model || isPlain || !granted.includes("model") || !granted.includes("keep"))
    return remember(memory, viewer, words);
  const proposals = await proposeAssertions(model, words, vocabulary, clock()).catch((error: unknown) => {
    if (!(error instanceof KnackError)) throw error;
    log.warn({ fault: error.fault }, "The model could not read a statement, so it is kept as it was said");
    return undefined;
  });
  if (!proposals) return remember(memory, viewer, words);
  if (proposals.length === 0)
    return { ids: [], receipt: "I found nothing to keep in that. Say “remember that …” if I should." };
  return guarded(memory, viewer, { action: "extract" }, async (guard) => {
    const kept: Kept[] = [];
    for (const proposal of proposals) kept.push(await keepProposal(guard, proposal));
    return together(kept);
  });
}

function withoutReminder(words: string): string {
  const request = readRemembering(words);
  return request?.statement && !request.hasWork ? request.statement : words.trim();
}
