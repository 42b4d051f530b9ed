// Two cases in which Knack only points: an order that it may not carry out, and a customer whom no teammate has named.
import type { Block } from "../base/task.ts";
import { type Edition, editionOf } from "../library/methods.ts";
import type { Question, TraceEntry } from "../store/run-records.ts";
import type { Docket } from "./assign.ts";
import { isChosenByCustomer } from "./inputs/customer-text.ts";
import { findCandidates } from "./inputs/extract.ts";
import { namesSomeone } from "./routing/fill.ts";
import { answersTo, finderOf, identify } from "./subject.ts";

const MOST_LINKS = 4;
const MOST_RELAYED = 3;

export const NO_ORDERS = "I cannot do that: I never change anything in Stripe, and never write to a customer.";

async function findingEdition({ knack, usable }: Docket): Promise<Edition | undefined> {
  const editions = await Promise.all(usable.map((method) => editionOf(knack.store, method)));
  const isByTool = (edition: Edition): boolean => "tool" in (finderOf(edition.version.recipe)?.step ?? {});
  // A taught method may look in a service of the team's own.
  return editions.find((edition) => edition.method.shipped !== null && isByTool(edition));
}

/** Links to where a person can do it: the records of the thread's last answer, or else the customer's own pages. */
export async function placesFor(
  docket: Docket,
  named: string | undefined,
): Promise<{ blocks: Block[]; trace: TraceEntry[] }> {
  const { knack, task, reading, subject } = docket;
  const linksTo = (label: string, sources: { label: string; url: string | null }[]): Block[] => {
    const items = sources.flatMap((source) => (source.url ? { label: source.label, url: source.url } : []));
    return items.length > 0
      ? [{ kind: "links", title: `You can do it for ${label} here`, items: items.slice(0, MOST_LINKS) }]
      : [];
  };
  const names = named ? [named] : namesSomeone(docket) ? reading.names.map(({ text }) => text) : [];
  const isOther =
    names.length === 0
      ? !named && namesSomeone(docket)
      : !names.every((name) => subject && answersTo(subject.match, name));
  if (subject && !isOther)
    return { blocks: linksTo(subject.match.label, subject.report?.sources ?? subject.match.sources), trace: [] };
  const edition = await findingEdition(docket);
  const input = edition && finderOf(edition.version.recipe)?.input;
  if (!edition || !input) return { blocks: [], trace: [] };
  const candidates =
    named && !isChosenByCustomer(task, input, named) ? [named] : findCandidates(input, task, [], reading.ordinary);
  const { match, trace } = await identify(knack, task, edition, candidates);
  return { blocks: match ? linksTo(match.label, match.sources) : [], trace };
}

/** Whom a forwarded message, an app's post or an e-mail names. A customer wrote that, so a teammate has to confirm it. */
export async function offerRelayed(
  { knack, task, reading }: Docket,
  edition: Edition,
  question: Question,
): Promise<{ question: Question; trace: TraceEntry[] }> {
  const finder = finderOf(edition.version.recipe);
  const trace: TraceEntry[] = [];
  const relayed = task.earlier.filter(({ from }) => from === "customer").slice(-MOST_RELAYED);
  for (const { text } of finder?.name === question.input ? relayed.toReversed() : []) {
    const candidates = finder
      ? findCandidates(finder.input, { text, earlier: [], links: [] }, [], reading.ordinary)
      : [];
    const found = await identify(knack, task, edition, candidates);
    trace.push(...found.trace);
    const choices = found.match ? [{ label: found.match.label, value: found.match.value }] : found.choices;
    const ask = choices.length === 1 ? "Is it this one?" : "Is it one of these?";
    if (choices.length > 0)
      return {
        question: {
          ...question,
          text: `Only a message that no teammate wrote says whom this is about. ${ask}`,
          choices,
        },
        trace,
      };
  }
  return { question, trace };
}
