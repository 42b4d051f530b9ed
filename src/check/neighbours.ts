// A guard before a write shows only on records that it stops, and a suite may hold none. So a method that writes is
// also replayed on neighbours of its cases: the same records, with one field that it reads altered.
import { canonical, hashOf, type Json, nodesOf, type Path, withValueAt } from "../base/json.ts";
import { shorten } from "../base/text.ts";
import { type Fixture, MODEL_CALL } from "../method/checks.ts";
import type { Recipe } from "../method/recipe.ts";
import type { Toolbox } from "../method/tool.ts";
import type { Write } from "../store/run-records.ts";
import { targetOf } from "../work/expectations.ts";
import { stepTrees } from "./coverage/mappings.ts";
import { scriptTrees } from "./coverage/scripts.ts";
import { descendantsOf } from "./coverage/syntax.ts";
import { isField } from "./identities.ts";
import { type Replayed, replay, sameReplies } from "./replay.ts";
import { inParallel, sortedBy, type Subject, type Trial } from "./trial.ts";

const MOST_CASES = 12;
const MOST_NEIGHBOURS = 200;
const YEAR_MS = 365 * 24 * 3600 * 1000;
/** A constant that could be a field's value, such as a status, and not a piece of a sentence. */
const CODE = /^[\w-]{2,40}$/;

/** The writes that are more than an internal note. */
function actionsOf({ status, evidence }: Replayed, tools: Toolbox): Write[] {
  return status === "answered" ? evidence.writes.filter(({ tool }) => !tools.get(tool)?.isNote) : [];
}

export function actionsBeyond(before: Replayed, after: Replayed, tools: Toolbox): Write[] {
  const known = actionsOf(before, tools).map((write) => canonical(targetOf(write)));
  return actionsOf(after, tools).filter((write) => !known.includes(canonical(targetOf(write))));
}

/** The names and constants that a version's scripts and mappings spell out. */
function vocabularyOf(recipe: Recipe): { names: unknown[]; constants: Json[] } {
  const nodes = [...scriptTrees(recipe.scripts), ...stepTrees(recipe)].flatMap(descendantsOf).map(({ node }) => node);
  const constants = nodes
    .flatMap(({ type, value }) => (type === "Literal" ? [value].flat() : []))
    .filter(
      (value): value is string | number => typeof value === "number" || (typeof value === "string" && CODE.test(value)),
    );
  const keys = nodes.map(({ key }) => (key as { name?: string } | undefined)?.name);
  return { names: [...nodes.map(({ name }) => name), ...keys, ...constants], constants };
}

/** What any field of this type may turn out to be. */
function usualValues(value: Json): Json[] {
  if (typeof value === "boolean") return [!value];
  if (typeof value === "number") return [0, -value, value * 1000 + 1, Math.round(value / 2), null];
  if (Array.isArray(value)) return [[], [...value, ...value]];
  if (value === null) return [true, 1, "other"];
  if (typeof value !== "string") return [null];
  const time = /^\d{4}-\d\d-\d\d/.test(value) ? Date.parse(value) : Number.NaN;
  if (Number.isNaN(time)) return ["other", null];
  return [-YEAR_MS, YEAR_MS].map((shift) => new Date(time + shift).toISOString().slice(0, value.length));
}

/** A number is tried at a constant and on both sides of it. */
function valuesLike(value: Json, constants: Json[]): Json[] {
  const fitting = constants.filter((constant) => typeof constant === typeof value);
  return fitting.flatMap((constant): Json[] =>
    typeof constant === "number" ? [constant - 1, constant, constant + 1] : [constant],
  );
}

interface Field {
  subject: Subject;
  read: number;
  path: Path;
  value: Json;
  /** The tool and the path without list indexes, which is the same field in any records. */
  name: string;
}

/** Ids are left alone, since a read with another id is not in the records. */
function fieldsIn(subject: Subject, names: Set<unknown>, tools: Toolbox): Field[] {
  return subject.stored.fixture.reads.flatMap(({ tool, result }, read) => {
    const nodes = tool === MODEL_CALL ? [] : [...nodesOf(result)];
    return nodes
      .filter(
        ([path]) => typeof path.at(-1) === "string" && names.has(path.at(-1)) && !isField(tools, tool, "ids", path),
      )
      .map(([path, value]) => ({
        subject,
        read,
        path,
        value,
        name: [tool, ...path.filter((key) => typeof key === "string")].join("."),
      }));
  });
}

/** The likeliest to matter come first, and each field gets each value once before any gets one again. */
function drawNeighbours({ recipe, subjects, context }: Trial, parent: Recipe): { field: Field; value: Json }[] {
  const [old, now] = [vocabularyOf(parent), vocabularyOf(recipe)];
  const names = new Set([...old.names, ...now.names]);
  const constants = new Set([...old.constants, ...now.constants]);
  const timesIn = (list: Json[], constant: Json): number => list.filter((one) => one === constant).length;
  const changed = [...constants].filter(
    (constant) => timesIn(old.constants, constant) !== timesIn(now.constants, constant),
  );
  const seed = hashOf(recipe);
  const writes = ({ after }: Subject): boolean => actionsOf(after, context.tools).length > 0;
  // Records on which it writes are one field away from each guard.
  const ranked = sortedBy(subjects, (subject) => `${writes(subject) ? 0 : 1}${hashOf([seed, subject.stored.id])}`);
  const fields = ranked.slice(0, MOST_CASES).flatMap((subject) => fieldsIn(subject, names, context.tools));
  const recorded = Map.groupBy(
    subjects.flatMap((subject) => fieldsIn(subject, names, context.tools)),
    ({ name }) => name,
  );

  const turns = new Map<string, number>();
  const drawn = fields.flatMap((field) => {
    const elsewhere = (recorded.get(field.name) ?? [])
      .slice(0, MOST_CASES)
      .flatMap(({ value }) => (typeof value === "object" ? [] : [value]));
    const likely = [...elsewhere, ...valuesLike(field.value, changed)];
    const tiers = [likely, usualValues(field.value), valuesLike(field.value, [...constants])];
    const distinct = [...new Set(tiers.flat())].filter((value) => value !== field.value);
    return distinct.map((value) => {
      const key = hashOf([seed, field.name, value]);
      const turn = turns.get(key) ?? 0;
      turns.set(key, turn + 1);
      return { field, value, key, rank: turn + tiers.findIndex((tier) => tier.includes(value)) / 2 };
    });
  });
  return drawn.sort((a, b) => a.rank - b.rank || (a.key < b.key ? -1 : 1)).slice(0, MOST_NEIGHBOURS);
}

export interface Neighbour {
  subject: Subject;
  /** Such as `status were "delivered"`. */
  alteration: string;
  before: Replayed;
  after: Replayed;
}

/** Both versions on each neighbour. With `isOnlyForWrites`, those on which the candidate does not write are left out. */
export async function replayNeighbours(trial: Trial, isOnlyForWrites: boolean): Promise<Neighbour[]> {
  const { parentContext: context, parent, recipe } = trial;
  if (!parent) return [];
  const found = await inParallel(drawNeighbours(trial, parent), async ({ field, value }): Promise<Neighbour[]> => {
    const { subject, read, path } = field;
    const { fixture } = subject.stored;
    const reads = fixture.reads.map((one, at) =>
      at === read ? { ...one, result: withValueAt(one.result, path, value) } : one,
    );
    const altered: Fixture = { ...fixture, reads };
    const after = await replay(trial.context, recipe, altered, sameReplies(subject.after.evidence.calls));
    if (isOnlyForWrites && actionsOf(after, context.tools).length === 0) return [];
    const before = await replay(context, parent, altered, sameReplies(subject.before?.evidence.calls ?? []));
    const alteration = `${path.at(-1)} were ${shorten(JSON.stringify(value), 40)}`;
    // Altered records can be nonsense, so a crash on them counts only if the candidate writes instead.
    const hasCrashed = [before, after].some(({ ending }) => ending.kind === "failed");
    const isTelling = actionsBeyond(before, after, context.tools).length > 0 || !(isOnlyForWrites || hasCrashed);
    return isTelling ? [{ subject, alteration, before, after }] : [];
  });
  return found.flat();
}
