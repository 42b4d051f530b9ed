// A method's inputs for one job: from the request's words or the model's reading of them, and from the thread.
import type { JsonObject } from "../../base/json.ts";
import type { Task } from "../../base/task.ts";
import { holdsWords } from "../../base/text.ts";
import type { Edition } from "../../library/methods.ts";
import type { Question } from "../../store/run-records.ts";
import { mentionsMoney } from "../inputs/amount.ts";
import { proseOf, tokenize } from "../inputs/english.ts";
import { extractInputs } from "../inputs/extract.ts";
import { findMonth, isMonthName } from "../inputs/month.ts";
import { findPhrase, negatedPhrase } from "../inputs/phrases.ts";
import { findReferences } from "../inputs/references.ts";
import { isYear, timesLeftOut } from "../inputs/times.ts";
import { parseInputTexts, readingOptions, routingProfile } from "../route.ts";
import { questionFor } from "../runner.ts";
import { answersTo, finderOf, inputsFrom, type Subject, takesNames } from "../subject.ts";
import type { ChosenJob } from "./by-model.ts";
import { type Reading, topicOf, unreadIn } from "./reading.ts";

export interface Situation {
  task: Task;
  reading: Reading;
  subject: Subject | undefined;
}

/** A shorter number is a count: "2 charges". */
const SHORTEST_CODE = 4;
const SAME_CUSTOMER = /\b(?:they|them|their|it|that)\b/i;
const SAME_RECORD = /\b(?:it|that|this one)\b/i;

/** Whether the request itself says whom it is about. Beside "they", an unfamiliar word is no name. */
export function namesSomeone({ task, reading }: Situation): boolean {
  const mayBeLoose = !SAME_CUSTOMER.test(task.text);
  const hasName = reading.names.some(
    ({ strength, text }) => strength !== "loose" || mayBeLoose || /\p{Lu}/u.test(text),
  );
  return hasName || findReferences(task.text).references.length > 0;
}

function fromThread(situation: Situation, { version: { recipe } }: Edition): JsonObject {
  const { task, reading, subject } = situation;
  const isSame =
    reading.names.length > 0 && reading.names.every(({ text }) => subject && answersTo(subject.match, text));
  if (!subject || (namesSomeone(situation) && !(isSame && findReferences(task.text).references.length === 0)))
    return {};
  const hasMonth = findMonth(task.text, { now: new Date(task.createdAt), timeZone: "UTC" }) !== null;
  return inputsFrom(subject, recipe, SAME_RECORD.test(task.text) && !hasMonth);
}

function fromWords(situation: Situation, edition: Edition, text: string): JsonObject {
  const { task, reading, subject } = situation;
  const { recipe } = edition.version;
  const options = { ...readingOptions(edition, task), ordinary: reading.ordinary };
  const carried = fromThread(situation, edition);
  // An amount or a month from further up belongs to the question that was answered there.
  const isNewJob = subject !== undefined && subject.methodId !== edition.method.profile.id;
  const inputs = extractInputs(recipe.inputs, { ...task, text, earlier: isNewJob ? [] : task.earlier }, options);
  const finder = finderOf(recipe);
  if (!finder) return inputs;
  // A name inside a phrase is part of that value: "reports that CSV Export fails".
  const phrases = Object.values(inputs).filter((value) => typeof value === "string");
  const found = extractInputs({ who: finder.input }, task, options).who;
  const isMeant = (candidate: string): boolean =>
    finder.input.required ||
    findReferences(candidate).references.length > 0 ||
    (!phrases.some((phrase) => holdsWords(phrase, candidate)) &&
      reading.names.some(({ text: name }) => holdsWords(candidate, name)));
  const offered = Array.isArray(found) ? found.map(String).filter(isMeant) : [];
  // A look-up asks if it does not know the first name, so a stray word must not stand before the likeliest one.
  const rankOf = (candidate: string): number => {
    const at = reading.names.findIndex(({ text: name }) => name === candidate);
    return at === 0 || findReferences(candidate).references.length > 0 ? 0 : 1;
  };
  const candidates = offered.toSorted((a, b) => rankOf(a) - rankOf(b));
  const own = Object.entries(inputs).filter(([name, value]) => value !== null && name !== finder.name);
  return {
    ...inputs,
    [finder.name]: candidates.length > 0 ? candidates : null,
    ...carried,
    ...Object.fromEntries(own),
  };
}

export interface Filled {
  inputs: JsonObject;
  /** What the request says beyond the method's examples and inputs. */
  unread: string[];
  /** The times that no input has taken. Unlike other words, they are nothing to search the notes for. */
  times: string[];
  /** Words that ask for the opposite of what the inputs say. */
  negated: string | undefined;
  /** A number that the method could use, and that none of its phrases placed. */
  doubt: Question | undefined;
  /** The question for an input whose words were guessed. */
  guessed: Question | undefined;
}

function askInsteadOf(guess: string, question: Question): Question {
  return { ...question, text: `I found nothing for “${guess}”, but those words were my guess. ${question.text}` };
}

/** With `mayGuess`, words or digits that no phrase has found are taken from the rest of the request. */
export function fillByWords(situation: Situation, edition: Edition, text: string, { mayGuess = false } = {}): Filled {
  const { task, reading } = situation;
  const declared = Object.entries(edition.version.recipe.inputs);
  const inputs = fromWords(situation, edition, text);
  const phrases = declared.flatMap(([, input]) => findPhrase(input, text)?.matched ?? []);
  const [topic, topicInput] =
    declared.find(([name, input]) => input.type === "text" && input.phrases?.join().includes("{}") && !inputs[name]) ??
    [];
  const guess = topic && mayGuess ? topicOf(reading, routingProfile(edition.method)) : undefined;
  if (topic && guess) phrases.push((inputs[topic] = guess));
  const names = declared.some(([, input]) => takesNames(input))
    ? reading.names.flatMap((name) => [name.text, ...name.alternatives])
    : [];
  const profile = routingProfile(edition.method);
  const options = readingOptions(edition, task);
  const ignores = (type: string, holds: (words: string) => unknown): boolean =>
    Boolean(holds(text)) && !declared.some(([, input]) => input.type === type) && !profile.routing.examples.some(holds);
  const tokens = tokenize(proseOf(text));
  const months = ignores("month", (words) => findMonth(words, options))
    ? tokens.filter(({ lower }) => isMonthName(lower))
    : [];
  const isDate = (at: number): boolean => [at - 1, at + 1].some((near) => isMonthName(tokens[near]?.lower ?? ""));
  const numbers = tokens
    .filter(
      (token, at) =>
        /^\d+$/.test(token.text) && !isDate(at) && !phrases.some((phrase) => holdsWords(phrase, token.text)),
    )
    .map((token) => token.text);
  const [digits] = declared.find(([name, input]) => input.phrases?.join().includes("#") && !inputs[name]) ?? [];
  const [code, another] = numbers.filter((number) => number.length >= SHORTEST_CODE && !isYear(number, options));
  if (digits && code && !another && mayGuess) inputs[digits] = code;
  const counts = declared.filter(([, input]) => input.type === "number" && input.phrases);
  const [open] = numbers.length > 0 && counts.every(([name]) => inputs[name] === null) ? counts : [];
  const asked = open && questionFor(...open);
  return {
    inputs,
    unread: [
      ...unreadIn(text, profile, [...names, ...phrases]),
      ...months.map((token) => token.text),
      ...(open ? numbers : digits && code && !inputs[digits] ? [code] : []),
      ...(ignores("amount", mentionsMoney) ? ["the amount"] : []),
    ],
    times: timesLeftOut(text, edition.version.recipe.inputs, inputs, [...names, ...phrases], options),
    negated: declared.map(([, input]) => negatedPhrase(input, text)).find(Boolean),
    doubt: asked && { ...asked, text: `I could not tell what “${numbers[0]}” stands for. ${asked.text}` },
    guessed: topic && topicInput && guess ? askInsteadOf(guess, questionFor(topic, topicInput)) : undefined,
  };
}

/** What the model leaves out is read from the job's own words, except a name, which it would have given. */
export function fillByModel(situation: Situation, edition: Edition, job: ChosenJob, text: string): JsonObject {
  const { task, subject } = situation;
  const { recipe } = edition.version;
  const given = parseInputTexts(job.inputs, edition, task);
  // A phrase may take a number that the model has given to another input.
  const read = Object.entries(fromWords(situation, edition, text)).map(([name, value]) => [
    name,
    recipe.inputs[name]?.type === "number" && Object.values(given).includes(value) ? null : value,
  ]);
  const inputs: JsonObject = { ...Object.fromEntries(read), ...given };
  const finder = finderOf(recipe);
  if (!finder) return inputs;
  const named = job.inputs.find(({ name }) => name === finder.name)?.value;
  const isSame =
    subject && (named ? answersTo(subject.match, named) : findReferences(task.text).references.length === 0);
  const carried = isSame ? inputsFrom(subject, recipe, false) : {};
  const isLeftOpen = !named && !finder.input.required && task.links.length === 0;
  return { ...inputs, ...(isLeftOpen && { [finder.name]: null }), ...carried };
}
