import { KnackError } from "../../base/errors.ts";
import { isObject, type Json, leavesOf } from "../../base/json.ts";
import { matchesField, type Toolbox } from "../../method/tool.ts";
import { matchesIn, objectsIn } from "../confirmed.ts";
import type { Guard } from "../guard.ts";
import {
  fullName,
  isBareName,
  isSameEntity,
  isSameName,
  isTeammate,
  namedEntity,
  personEntity,
  recordEntity,
  shortName,
} from "../words.ts";
import type { Entity } from "../records.ts";

/** Someone to erase, under every name and id that the store knows them by. */
export interface Target {
  entity: Entity;
  names: Set<string>;
  /** Ids and addresses: a record that holds one is theirs. */
  ids: Set<string>;
}

/** A shorter id, or a plain word, could stand in anyone's record by chance. */
const isDistinctive = (id: string): boolean => id.length >= 5 && /[\d_@]/.test(id) && !/\s/.test(id);
const ownId = ({ id }: Entity): string => id.slice(id.indexOf(":") + 1);

/** By entity id. */
type Directory = Map<string, Target>;
type Known = { names?: (Json | undefined)[]; ids?: (Json | undefined)[] };

function note(directory: Directory, entity: Entity, { names = [], ids = [] }: Known = {}): void {
  const target = directory.get(entity.id) ?? { entity, names: new Set(), ids: new Set() };
  directory.set(entity.id, target);
  for (const name of [entity.name, ...names]) if (typeof name === "string" && fullName(name)) target.names.add(name);
  for (const id of ids) if (typeof id === "string" && isDistinctive(id)) target.ids.add(id);
  if (isTeammate(entity) || (!isBareName(entity) && isDistinctive(ownId(entity)))) target.ids.add(ownId(entity));
}

function noteReads(directory: Directory, reads: { tool: string; result: Json }[], tools: Toolbox): void {
  for (const { tool, result } of reads) {
    const idFields = tools.get(tool)?.fields.ids ?? [];
    const found = matchesIn([result]).flat();
    for (const { entity, match } of found) {
      const ids = [...leavesOf(match, ["matches"])]
        .filter(([path]) => matchesField(idFields, path))
        .map(([, id]) => id);
      const people = Object.values(match).filter(isObject);
      note(directory, entity, {
        names: people.map(({ name }) => name),
        ids: [...ids, ...people.map(({ email }) => email)],
      });
    }
    // Anyone else with a name and an address: a contact on their own, or a customer whom only a search turned up.
    for (const { id, name, email } of objectsIn(result)) {
      if (typeof id === "string" && typeof name === "string" && email !== undefined)
        note(directory, recordEntity({ id, name }), { ids: [email] });
    }
  }
}

async function readDirectory(guard: Guard, tools: Toolbox): Promise<Target[]> {
  const { store } = guard.memory;
  const directory: Directory = new Map();
  for await (const { subject, object, objectId, isAlias, source } of guard.scan("fact")) {
    const alias = isDistinctive(object) ? { ids: [object] } : { names: [object] };
    note(directory, subject, isAlias ? alias : {});
    if (objectId && isBareName({ id: objectId, name: object })) note(directory, { id: objectId, name: object });
    if (source.by) note(directory, personEntity(source.by));
  }
  for await (const { source } of guard.scan("note")) if (source.by) note(directory, personEntity(source.by));
  for await (const [, { asker }] of store.tasks.scan()) note(directory, personEntity(asker), { ids: [asker.email] });
  for await (const [, { by }] of store.observations.scan())
    if (by) note(directory, personEntity(by), { ids: [by.email] });
  for await (const [, { author }] of store.checks.scan()) if (author) note(directory, personEntity(author));
  for await (const [, { fixture }] of store.fixtures.scan()) noteReads(directory, fixture.reads, tools);
  for await (const [, { entries }] of store.traces.scan()) {
    const calls = entries.filter(({ kind }) => kind === "tool");
    noteReads(
      directory,
      calls.map(({ name, result }) => ({ tool: name, result })),
      tools,
    );
  }
  return [...directory.values()];
}

/** One customer is known to each service by another id. Their records share a name and an id or an address. */
function isOneParty(a: Target, b: Target): boolean {
  if (isTeammate(a.entity) !== isTeammate(b.entity)) return false;
  return isSameName(a.entity.name, b.entity.name) && !a.ids.isDisjointFrom(b.ids);
}

/** Takes a full name, an alias, an id or an e-mail address. It refuses rather than guesses between two. */
export async function findTarget(guard: Guard, tools: Toolbox, who: string): Promise<Target> {
  if (shortName(who).length < 2)
    throw new KnackError("usage", "Give the name, id or e-mail address of whoever is to be erased.");
  const everyone = await readDirectory(guard, tools);
  const tests: ((target: Target) => boolean)[] = [
    ({ entity }) => ownId(entity) === who && !isBareName(entity),
    ({ ids }) => [...ids].some((id) => id.toLowerCase() === who.toLowerCase()),
    ({ entity }) => !isBareName(entity) && fullName(entity.name) === fullName(who),
    ({ entity }) =>
      !isBareName(entity) && (isSameName(entity.name, who) || fullName(entity.name).startsWith(`${fullName(who)} `)),
    ({ entity, names }) => !isBareName(entity) && [...names].some((name) => isSameName(name, who)),
    ({ names }) => [...names].some((name) => isSameName(name, who)),
  ];
  const [first, ...others] = tests.map((test) => everyone.filter(test)).find(({ length }) => length > 0) ?? [];
  // They may still be named in a note or a request.
  if (!first)
    return {
      entity: namedEntity(who),
      names: new Set(isDistinctive(who) ? [] : [who]),
      ids: new Set(isDistinctive(who) ? [who] : []),
    };
  const rivals = others.filter((other) => !isOneParty(first, other));
  if (rivals.length > 0) {
    const options = [first, ...rivals].map(({ entity }) => `${entity.name} (${ownId(entity)})`).join(", ");
    throw new KnackError("usage", `“${who}” could be any of: ${options}. Give one of these ids.`);
  }
  const isSame = (other: Target): boolean =>
    isOneParty(first, other) || (isBareName(other.entity) && isSameEntity(other.entity, first.entity));
  return everyone
    .filter(isSame)
    .reduce((all, { names, ids }) => ({ ...all, names: all.names.union(names), ids: all.ids.union(ids) }), first);
}
