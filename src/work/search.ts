// Finding runs: what a run can be found by, and a search within what one reader may see.
import { stemmer } from "stemmer";
import { z } from "zod";
import { KnackError } from "../base/errors.ts";
import { Json } from "../base/json.ts";
import { wordsIn } from "../base/text.ts";
import type { Visibility } from "../library/scope.ts";
import { toText } from "../method/render.ts";
import { currencyOf, formatAmount } from "../method/report.ts";
import type { IndexEntry } from "../store/run-index.ts";
import type { Run } from "../store/run-records.ts";
import type { Store } from "../store/store.ts";
import { recipeBehind, subjectOf } from "./run-method.ts";
import { hasOpenCorrection, type Standing, type StandingKind, standingOf } from "./standing.ts";

const MOST_QUERY_WORDS = 12;
const MOST_INDEXED_CHARS = 8000;
const INDEX_EVERY_MS = 60_000;
const INDEX_FOR_MS = 5000;
/** A search first indexes what is new, for this long at most. */
const CATCH_UP_MS = 2000;
/** Whether these are doubted depends on their method today, and so is not in the index. */
const UNREVIEWED: StandingKind[] = ["answered", "corrected", "doubted"];

const OneMatch = z.object({ matches: z.tuple([Json]) });

/** "Invoices" finds "invoice", "Zoe" finds "Zoë", and "1680" finds "$1,680.00". Han and kana count by the character. */
function termsOf(field: "word" | "customer", text: string): string[] {
  const plain = text
    .slice(0, MOST_INDEXED_CHARS)
    .normalize("NFKD")
    .replaceAll(/\p{M}|(?<=\d),(?=\d{3})|['’]s\b/gu, "")
    .replaceAll(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu, " $& ");
  return wordsIn(plain).map((word) => `${field}:${field === "word" ? stemmer(word) : word}`);
}

/** Whom a run was about, as its look-up confirmed. A run of an earlier release has that only in its trace. */
export async function customerOf(store: Store, run: Run): Promise<string | undefined> {
  if (run.subject !== undefined) return run.subject ?? undefined;
  const step = (await recipeBehind(store, run))?.steps.find(({ confirms }) => confirms);
  if (!step?.confirms) return undefined;
  const entries = (await store.traces.get(run.id))?.entries;
  if (!entries) return [run.inputs[step.confirms]].flat().find((value) => typeof value === "string");
  const found = OneMatch.safeParse(entries.find((entry) => entry.step === step.id)?.result).data;
  return subjectOf(found?.matches[0]) ?? undefined;
}

/** A corrected answer's own task is the correction, so its request is that of the run that it replaces. */
export async function requestOf(store: Store, run: Run): Promise<string> {
  const earlier = run.supersedes ? await store.runs.get(run.supersedes) : undefined;
  if (earlier?.audience === run.audience) return requestOf(store, earlier);
  return (await store.tasks.get(run.taskId))?.text ?? "";
}

/** What Knack said, in short. */
export function summaryOf({ report, said, question, problems }: Run): string {
  return report?.summary ?? (said && toText(said)) ?? question?.text ?? problems.join(" ");
}

function answerTextOf(run: Run): string {
  const { report } = run;
  if (!report) return summaryOf(run);
  const { summary, figures, facts, openQuestions, sources } = report;
  const parts = figures.map(({ key, label, amount }) => `${key} ${label} ${formatAmount(amount, currencyOf(report))}`);
  return [
    summary,
    ...sources.map(({ label, id }) => `${label} ${id ?? ""}`),
    ...parts,
    ...facts,
    ...openQuestions,
  ].join(" ");
}

async function entryOf(store: Store, run: Run): Promise<IndexEntry> {
  const { kind } = await standingOf(store, run);
  const customer = (await customerOf(store, run)) ?? "";
  const standings = UNREVIEWED.includes(kind) ? ["doubted", run.supersedes ? "corrected" : "answered"] : [kind];
  const texts = [`${run.id} ${run.asker.name} ${customer}`, await requestOf(store, run), answerTextOf(run)];
  const terms = [
    `method:${run.method?.id ?? NO_METHOD}`,
    ...standings.map((standing) => `standing:${standing}`),
    ...termsOf("customer", customer),
    ...texts.flatMap((text) => termsOf("word", text)),
  ];
  return { terms, startedAt: run.startedAt };
}

/** Indexes the runs that are new or have changed, newest first. Resolves to whether it got through them in the time. */
export async function indexRuns(store: Store, forMs: number = Infinity): Promise<boolean> {
  async function describe(ids: string[]): Promise<Map<string, IndexEntry>> {
    const entries = new Map<string, IndexEntry>();
    for (const [id, run] of await store.runs.getMany(ids)) {
      await store.database.bursts.giveWay();
      entries.set(id, await entryOf(store, run));
    }
    return entries;
  }
  const deadline = performance.now() + forMs;
  while (await store.runIndex.buildNext(describe)) if (performance.now() > deadline) return false;
  return true;
}

export function scheduleIndexing(store: Store): void {
  store.queue.every("index-runs", INDEX_EVERY_MS, async () => void (await indexRuns(store, INDEX_FOR_MS)));
}

/** As a search's `method`, it finds the runs that no method did. No method can have this id. */
export const NO_METHOD = "(none)";

export interface RunSearch {
  customer?: string | undefined;
  words?: string | undefined;
  method?: string | undefined;
  standing?: StandingKind | undefined;
  /** ISO times. `until` is left out. */
  since?: string | undefined;
  until?: string | undefined;
  /** A position from an earlier page, to go on to older runs or back to newer ones. */
  olderThan?: number | undefined;
  newerThan?: number | undefined;
}

export interface FoundRun {
  run: Run;
  standing: Standing;
  position: number;
}

export interface FoundRuns {
  /** Newest first. */
  runs: FoundRun[];
  hasOlder: boolean;
  hasNewer: boolean;
  /** How many runs were not searched, since they are still being indexed. */
  unindexed: number;
}

async function methodsToSearch(store: Store, { methods }: Visibility, search: RunSearch): Promise<(string | null)[]> {
  const ids = [...methods.map(({ profile }) => profile.id), null];
  const wanted = ids.filter((id) => !search.method || search.method === (id ?? NO_METHOD));
  if (!search.standing || !UNREVIEWED.includes(search.standing)) return wanted;
  const doubts = await Promise.all(wanted.map((id) => id !== null && hasOpenCorrection(store, id)));
  return wanted.filter((_, at) => doubts[at] === (search.standing === "doubted"));
}

/** One page of the runs that meet every part of the search. */
export async function searchRuns(
  store: Store,
  visibility: Visibility,
  search: RunSearch,
  pageSize: number,
): Promise<FoundRuns> {
  const { customer = "", words = "", standing: wanted, since, until, olderThan, newerThan } = search;
  const typed = [...termsOf("customer", customer), ...termsOf("word", words)];
  if (new Set(typed).size > MOST_QUERY_WORDS)
    throw new KnackError("usage", `A search takes ${MOST_QUERY_WORDS} words at most.`);
  if (typed.length === 0 && `${customer}${words}`.trim() !== "")
    throw new KnackError("usage", "A search needs a letter or a digit.");
  const unindexed = (await indexRuns(store, CATCH_UP_MS)) ? 0 : await store.runIndex.countPending();
  const methodIds = await methodsToSearch(store, visibility, search);
  const terms = [
    ...typed,
    ...(wanted ? [`standing:${wanted}`] : []),
    ...(methodIds.length === 1 ? [`method:${methodIds[0] ?? NO_METHOD}`] : []),
  ];
  const isOldestFirst = newerThan !== undefined;
  const query = { terms, methodIds, audiences: visibility.audiences, since, until, isOldestFirst };

  async function* matches(): AsyncGenerator<FoundRun> {
    for await (const hits of store.runIndex.find({ ...query, after: newerThan ?? olderThan })) {
      for (const { id, position } of hits) {
        const run = await store.runs.get(id);
        if (!run || !visibility.seesRun(run)) continue;
        if ((since && run.startedAt < since) || (until && run.startedAt >= until)) continue;
        const standing = await standingOf(store, run);
        if (!wanted || standing.kind === wanted) yield { run, standing, position };
      }
    }
  }
  const found: FoundRun[] = [];
  for await (const match of matches()) if (found.push(match) > pageSize) break;
  const hasMore = found.splice(pageSize).length > 0;
  return isOldestFirst
    ? { runs: found.reverse(), hasOlder: true, hasNewer: hasMore, unindexed }
    : { runs: found, hasOlder: hasMore, hasNewer: olderThan !== undefined, unindexed };
}
