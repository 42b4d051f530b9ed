// What a newer shipped method would cost the team, by name, for the owner who decides on it.
import { TEAM } from "../base/task.ts";
import { plural, shorten } from "../base/text.ts";
import { uncheckedAmong } from "../library/footprint.ts";
import type { Candidate, Row, StoredCheck } from "../store/library-records.ts";
import type { Tables } from "../store/store.ts";

const LONGEST_QUOTE = 200;
const PROMISE = "Before it is used, I will teach it";

/** An owner who hears that a lesson will be learned again has not agreed to lose it. */
export const allowedAmong = (asks: string[]): string[] => asks.filter((ask) => !ask.startsWith(PROMISE));

interface Losses {
  /** The team's checks that the release fails. */
  broken: StoredCheck[];
  /** The team's cases that lack a read which the release makes, and could not fetch it. */
  unreplayed: StoredCheck[];
  /** Those that an earlier release shipped, and this one does not. */
  outdated: StoredCheck[];
}

export async function lossesAmong(store: Tables, methodId: string, checkIds: string[], rows: Row[]): Promise<Losses> {
  const checks = (await store.checks.list({ method_id: methodId })).filter(({ id }) => checkIds.includes(id));
  const promoted = checks.length > 0 ? await store.verdicts.list({ method_id: methodId, state: "promoted" }) : [];
  const edited = new Set(promoted.flatMap(({ candidate, adds }) => (candidate.kind === "shipped" ? [] : adds)));
  const failed = new Set(rows.filter(({ after }) => after === "fail").map(({ checkId }) => checkId));
  const {
    broken = [],
    unreplayed = [],
    outdated = [],
  } = Object.groupBy(checks, ({ id, origin }) => {
    if (origin === "folder" && !edited.has(id)) return "outdated";
    return failed.has(id) ? "broken" : "unreplayed";
  });
  return { broken, unreplayed, outdated };
}

function quoted(who: string | undefined, what: string, words: string): string {
  return `${who ? `${who}'s` : "the"} ${what} "${shorten(words, LONGEST_QUOTE)}"`;
}

/** It quotes nothing private, so that it can be told to any owner. */
export function nameOfCheck({ id, definition, author, audience }: StoredCheck): string {
  if (audience !== TEAM) return `a ${definition.kind === "rule" ? "lesson" : "case"} that was given in private (${id})`;
  return definition.kind === "rule"
    ? `${quoted(definition.teacher, "lesson", definition.words)} (${id})`
    : `${quoted(author?.name, definition.kind, definition.title)} (${id})`;
}

/** A proposer needs an answer to put right, which an invariant does not come with. */
export const isLearnable = ({ definition }: StoredCheck): boolean => definition.kind !== "invariant";

async function uncheckedAsks(store: Tables, { methodId, upgrade }: Candidate): Promise<string[]> {
  const names = (await uncheckedAmong(store, methodId, upgrade?.unmerged ?? [])).map(({ version, lesson }) => {
    if (version.audience !== TEAM) return `a lesson that was given in private (${lesson?.id ?? version.id})`;
    return lesson ? quoted(lesson.by?.name, "lesson", lesson.text) : quoted(version.author, "edit", version.reason);
  });
  return [...new Set(names)].map(
    (name) => `It would lose ${name}, which does not merge and has no check to learn it from.`,
  );
}

/** One sentence for each loss, so that an approval covers those that it was given for and no other. */
export async function upgradeAsks(store: Tables, candidate: Candidate, lost: Row[]): Promise<string[]> {
  const { methodId, upgrade } = candidate;
  const checkIds = lost.map(({ checkId }) => checkId);
  const { broken, unreplayed, outdated } = await lossesAmong(store, methodId, checkIds, lost);
  const fateOf = (check: StoredCheck): string => {
    const name = nameOfCheck(check);
    if (!isLearnable(check)) return `It would lose ${name}.`;
    if (upgrade?.relearning === "ahead") return `${PROMISE} ${name}, which did not merge.`;
    const why = upgrade?.relearning === "done" ? "I could not learn it again" : "learning it again needs a model";
    return `It would lose ${name}: it does not merge, and ${why}.`;
  };
  // An owner's approval of the release has said that these go. They are told of each case afterwards.
  const leftovers = upgrade?.approved
    ? []
    : [
        ...unreplayed.map((check) => `It retires ${nameOfCheck(check)}, which lacks a read that I cannot fetch.`),
        ...(outdated.length > 0
          ? [`It retires ${plural(outdated.length, "check")} that only the earlier release shipped.`]
          : []),
      ];
  return [...broken.map(fateOf), ...(await uncheckedAsks(store, candidate)), ...leftovers];
}
