import { z } from "zod";
import { KnackError } from "../base/errors.ts";
import { isObject, type Json, type JsonObject } from "../base/json.ts";
import { evaluate } from "../method/mapping.ts";
import type { Run, TraceEntry } from "../store/run-records.ts";
import { factsAbout } from "./facts/read.ts";
import { assertFact, type Assertion } from "./facts/write.ts";
import { recordEntity } from "./words.ts";
import { Entity } from "./records.ts";
import { type Guard, guarded, type Memory, sourceOf, type Viewer } from "./guard.ts";
import type { Predicate } from "./vocabulary.ts";

const Match = z.looseObject({
  label: z.string(),
  value: z.string(),
  name: z.string().nullish(),
  company: z.looseObject({ id: z.string() }).nullish(),
  contact: z.looseObject({ id: z.string() }).nullish(),
});
const Matches = z.object({ matches: z.array(Match) });

export interface Found {
  entity: Entity;
  match: JsonObject;
}

/** What each look-up of a run found. A customer is their company where they have one, whichever contact was picked. */
export function matchesIn(results: Json[]): Found[][] {
  return results.flatMap((result) => {
    const matches = Matches.safeParse(result).data?.matches;
    const found = matches?.map((match) => ({
      entity: recordEntity({
        id: match.company?.id ?? match.contact?.id ?? match.value,
        name: match.name ?? match.label,
      }),
      match: match as JsonObject,
    }));
    return found ? [found] : [];
  });
}

export function* objectsIn(value: Json): Generator<JsonObject> {
  if (isObject(value)) yield value;
  if (typeof value === "object" && value !== null) for (const inner of Object.values(value)) yield* objectsIn(inner);
}

const readsOf = (trace: TraceEntry[]): Json[] =>
  trace.filter(({ kind }) => kind === "tool").map(({ result }) => result);

/** The one customer that a run's last look-up settled on. */
export function subjectOf(trace: TraceEntry[]): Found | undefined {
  const [only, another] = matchesIn(readsOf(trace)).at(-1) ?? [];
  return another ? undefined : only;
}

/** The customer of the newest answer in the viewer's thread. */
export async function subjectOfThread({ store }: Memory, { thread }: Viewer): Promise<Entity | undefined> {
  const [run] = thread ? await store.runs.list({ place: thread }, { limit: 1, newestFirst: true }) : [];
  return run?.status === "answered" ? subjectOf((await store.traces.get(run.id))?.entries ?? [])?.entity : undefined;
}

function valuesOf({ record, type }: Predicate, data: JsonObject): Pick<Assertion, "object" | "objectId">[] {
  const found = [record ? evaluate(record, data) : null].flat();
  return found.flatMap((value) => {
    const entity = Entity.safeParse(value).data;
    if (entity) return [{ object: entity.name, objectId: recordEntity(entity).id }];
    if (typeof value === "number" && type === "date")
      return [{ object: new Date(value * 1000).toISOString().slice(0, 10) }];
    return typeof value === "string" || typeof value === "number" ? [{ object: String(value) }] : [];
  });
}

/** A corrected answer may be about another customer altogether, so what the old one recorded goes with it. */
async function retract(guard: Guard, runId: string): Promise<void> {
  const subject = subjectOf((await guard.memory.store.traces.get(runId))?.entries ?? []);
  for (const fact of await factsAbout(guard, subject ? [subject.entity] : []))
    if (fact.source.message === runId) await guard.remove(fact);
}

/** Records what an answered run read about its customer: only from records that its report cites, never from its words. */
export async function recordRun(memory: Memory, viewer: Viewer, run: Run): Promise<void> {
  if (run.status !== "answered" || !run.method || run.standing === "disputed" || run.supersededBy) return;
  const trace = (await memory.store.traces.get(run.id))?.entries ?? [];
  const subject = subjectOf(trace);
  if (!subject) return;
  const cited = new Set<Json | undefined>(run.report?.sources.flatMap(({ id }) => id ?? []));
  const data = { match: subject.match, sources: [...objectsIn(readsOf(trace))].filter(({ id }) => cited.has(id)) };
  const source = { ...sourceOf(viewer, "record"), by: null, message: run.id };
  await guarded(memory, viewer, { action: "record" }, async (guard) => {
    if (run.supersedes) await retract(guard, run.supersedes);
    for (const [key, predicate] of memory.vocabulary.predicates) {
      try {
        const values = [...new Map(valuesOf(predicate, data).map((value) => [value.object, value])).values()];
        // Two values where only one can hold confirm neither.
        for (const value of predicate.single && values.length > 1 ? [] : values)
          await assertFact(guard, { subject: subject.entity, predicate: key, ...value, source });
      } catch (error) {
        if (!(error instanceof KnackError)) throw error;
        memory.log.debug({ runId: run.id, predicate: key }, "A run's records did not fit a predicate");
      }
    }
  });
}
