import { hashOf } from "../../base/json.ts";
import { guarded, KEEPER } from "../guard.ts";
import { namedEntity } from "../names.ts";
import type { Fact } from "../records.ts";
import type { Memory } from "../types.ts";
import type { Vocabulary } from "../vocabulary.ts";
import { valueSchema } from "./values.ts";
import { decayRateOf } from "./write.ts";

const MARK = "memory-vocabulary";

/** A fact that no longer fits is parked as it is, and comes back with a vocabulary that it fits. */
function migrated(fact: Fact, { predicates }: Vocabulary): Fact {
  const [key, predicate] = [...predicates].find(([name, { was }]) => [name, ...was].includes(fact.predicate)) ?? [];
  const value = predicate && valueSchema(predicate, new Date(fact.learnedAt)).safeParse(fact.object).data;
  if (!key || !predicate || value === undefined) return fact.state === "active" ? { ...fact, state: "parked" } : fact;
  return {
    ...fact,
    state: fact.state === "parked" ? "active" : fact.state,
    predicate: key,
    object: value,
    objectId: fact.objectId ?? (predicate.type === "entity" ? namedEntity(value).id : null),
    isAlias: predicate.names,
    level: fact.level === "session" ? fact.level : predicate.level,
    decayRate: decayRateOf(predicate),
  };
}

/** Brings stored facts in line with the vocabulary, if that has changed. */
export async function migrateFacts(memory: Memory): Promise<void> {
  const hash = hashOf([...memory.vocabulary.predicates]);
  if ((await memory.store.marks.get(MARK)) === hash) return;
  await guarded(memory, KEEPER, { action: "migrate" }, async (guard) => {
    let parked = 0;
    for await (const fact of guard.scan("fact")) {
      const next = migrated(fact, memory.vocabulary);
      if (next.state === "parked") parked++;
      if (hashOf(next) !== hashOf(fact)) await guard.update(fact, (latest) => migrated(latest, memory.vocabulary));
    }
    if (parked > 0) memory.log.warn({ parked }, "Some facts do not fit the memory vocabulary, and are parked");
  });
  await memory.store.marks.put(MARK, hash);
}
