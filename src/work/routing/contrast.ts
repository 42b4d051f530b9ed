// Methods of one trade share most of their words, so likeness alone cannot choose between them. Where they have examples
// enough, a logistic regression on those examples learns which words tell them apart, and which mark other work.
import { stemmer } from "stemmer";
import { mentionsMoney } from "../inputs/amount.ts";
import { GRAMMAR, proseOf, type Span, type Token, tokenize } from "../inputs/english.ts";
import { withoutNoteRequest } from "../inputs/note.ts";
import { findReferences } from "../inputs/references.ts";
import { orderedActions, termOf, termsOf } from "./parse-request.ts";
import type { IndexedMethod } from "./scores.ts";
import { knows, type Spelled, type Vocabulary } from "./vocabulary.ts";

/** Each method's probability, by its id. What is left to 1 is that of work that none of them does. */
export type Odds = ReadonlyMap<string, number>;
export type Contrast = (request: Spelled) => Odds;

/** A method with fewer examples is found by likeness, since it would lose to any that has more. */
export const ENOUGH_EXAMPLES = 30;
const FEWEST_METHODS = 3;

const EPOCHS = 16;
const RATE = 5;
/** The share of an example's features that each pass hides, so that no single word has to carry it. */
const DROPOUT = 0.3;
const WEIGHTS = { content: 1, asking: 0.8, minor: 0.5, pair: 0.6, together: 0.4, sign: 0.8 };
const MOST_PAIRED = 10;

type Features = [name: string, value: number][];

/** `isNew` says which words count as never seen before. */
function featuresOf(text: string, tokens: Token[], names: Span[], isNew: (token: Token) => boolean): Features {
  const isName = (index: number): boolean => names.some(([start, end]) => start <= index && index < end);
  const others = tokens.filter((_, index) => !isName(index));
  const nameless = tokens
    .flatMap((token, index) => (isName(index) ? (isName(index - 1) ? [] : "they") : token.lower))
    .join(" ");
  const terms = [...termsOf(withoutNoteRequest(nameless))];
  const topics = terms.flatMap(([term, kind]) => (kind === "content" || kind === "asking" ? term : []));
  const paired = topics.slice(0, MOST_PAIRED).sort();
  const telling = others.filter(({ lower }) => termOf(lower)[1] === "content");
  const unknown = telling.filter(isNew).length;
  const signs = [
    `^${nameless.split(" ", 1).join()}`,
    names.length > 0 ? "$name" : "$nobody",
    ...findReferences(text).references.map(({ kind }) => `$${kind}`),
    ...(mentionsMoney(text) ? ["$money"] : []),
    ...(orderedActions(text, { isStrict: true }).length > 0 ? ["$order"] : []),
    ...Array.from({ length: Math.min(unknown, 3) }, (_, count) => `$unknown${count}`),
  ];
  const features = new Map([
    ...terms.map(([term, kind]): [string, number] => [term, WEIGHTS[kind]]),
    // A stem hides the difference between "account" and "accounts".
    ...others
      .filter(({ lower }) => !GRAMMAR.has(lower) && !/^\d/.test(lower))
      .map(({ lower }): [string, number] => [`=${lower}`, WEIGHTS.pair]),
    ...paired.flatMap((one, at) =>
      paired.slice(at + 1).map((other): [string, number] => [`${one}+${other}`, WEIGHTS.together]),
    ),
    ...signs.map((sign): [string, number] => [sign, WEIGHTS.sign]),
  ]);
  const length = Math.hypot(...features.values());
  return [...features].map(([name, value]) => [name, value / length]);
}

interface Lesson {
  features: Features;
  /** The method's place in the list. One past its end stands for other work. */
  label: number;
}

function lessonsOf(methods: IndexedMethod[]): Lesson[] {
  const taken = new Set(methods.flatMap(({ written }) => written.examples.map(({ text }) => text)));
  const labelled = methods.flatMap(({ written: { examples, declines, names } }, label) => [
    ...examples.map((example) => ({ ...example, names, label })),
    ...declines.filter(({ text }) => !taken.has(text)).map((near) => ({ ...near, names, label: methods.length })),
  ]);
  // A word that only one example has would have been new to the others, which teaches what a new word is a sign of.
  const uses = Map.groupBy(
    labelled.flatMap(({ tokens }) => [...new Set(tokens.map(({ lower }) => stemmer(lower)))]),
    (stem) => stem,
  );
  const isNew = ({ lower }: Token): boolean => uses.get(stemmer(lower))?.length === 1;
  return labelled.map(({ text, tokens, names, label }) => {
    const spans = tokens.flatMap(({ lower }, index): Span[] => (names.has(lower) ? [[index, index + 1]] : []));
    return { features: featuresOf(text, tokens, spans, isNew), label };
  });
}

interface Row {
  weights: Float64Array;
  value: number;
}

/** Fills `chances`, which has one place for each class. */
function predict(rows: Row[], chances: Float64Array): Float64Array {
  chances.fill(0);
  for (const { weights, value } of rows)
    for (let at = 0; at < chances.length; at++) chances[at] = (chances[at] ?? 0) + (weights[at] ?? 0) * value;
  let sum = 0;
  for (let at = 0; at < chances.length; at++) sum += chances[at] = Math.exp(chances[at] ?? 0);
  for (let at = 0; at < chances.length; at++) chances[at] = (chances[at] ?? 0) / sum;
  return chances;
}

/** Stochastic gradient descent, from a fixed seed, so that the same examples always route alike. */
function train(lessons: Lesson[], classes: number): Map<string, Float64Array> {
  const table = new Map<string, Float64Array>();
  const weightsOf = (name: string): Float64Array => {
    const weights = table.get(name) ?? new Float64Array(classes);
    table.set(name, weights);
    return weights;
  };
  const errors = new Float64Array(classes);
  let state = 1;
  const random = (): number => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
  const prepared = lessons.map(({ features, label }) => ({
    label,
    rows: features.map(([name, value]): Row => ({ weights: weightsOf(name), value })),
  }));
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    const rate = RATE * (1 - epoch / EPOCHS);
    const shuffled = prepared.map((lesson) => ({ lesson, rank: random() })).sort((a, b) => a.rank - b.rank);
    for (const { lesson } of shuffled) {
      const rows = lesson.rows.filter(() => random() >= DROPOUT);
      predict(rows, errors);
      errors[lesson.label] = (errors[lesson.label] ?? 0) - 1;
      for (const { weights, value } of rows)
        for (let index = 0; index < classes; index++)
          weights[index] = (weights[index] ?? 0) - rate * value * (errors[index] ?? 0);
    }
  }
  return table;
}

/** Null where the methods have too few examples to learn from. */
export function learnContrast(methods: IndexedMethod[], vocabulary: Vocabulary): Contrast | null {
  if (methods.filter(({ examples }) => examples.length >= ENOUGH_EXAMPLES).length < FEWEST_METHODS) return null;
  const classes = methods.length + 1;
  const table = train(lessonsOf(methods), classes);
  return ({ text, names }) => {
    // Any unfamiliar word can look like a name in lower case, so only the likeliest one is taken for one.
    const spans = names.filter((name, rank) => rank === 0 || /\p{Lu}/u.test(name.text)).map(({ span }) => span);
    const features = featuresOf(text, tokenize(proseOf(text)), spans, (token) => !knows(vocabulary, token));
    const rows = features.flatMap(([name, value]): Row[] => {
      const weights = table.get(name);
      return weights ? [{ weights, value }] : [];
    });
    const chances = predict(rows, new Float64Array(classes));
    return new Map(methods.map(({ id }, index) => [id, chances[index] ?? 0]));
  };
}
