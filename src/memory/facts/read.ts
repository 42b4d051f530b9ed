import { KnackError } from "../../base/errors.ts";
import { distinctById } from "../../base/lists.ts";
import type { Guard } from "../guard.ts";
import {
  fullName,
  isBareName,
  isSameEntity,
  isSameName,
  isTeammate,
  mentions,
  namedEntity,
  personEntity,
  possibleNames,
  shortName,
} from "../names.ts";
import type { Entity, Fact } from "../records.ts";
import { type Belief, beliefsFrom, type Clocks } from "./timeline.ts";

export function believe({ memory, viewer, now }: Guard, facts: Fact[], clocks?: Clocks): Belief[] {
  return beliefsFrom(facts, { vocabulary: memory.vocabulary, thread: viewer.thread, now }, clocks);
}

/** In any state, oldest first. */
export async function factsAbout(guard: Guard, entities: Entity[]): Promise<Fact[]> {
  const facts = await guard.facts({
    subject: entities.map(({ id }) => id),
    name: entities.map(({ name }) => shortName(name)),
  });
  return facts.filter(({ subject }) => entities.some((entity) => isSameEntity(entity, subject)));
}

/** Aliases are facts, so one that was given in a DM names nothing outside it. */
async function entitiesWhere(guard: Guard, names: string[], fits: (name: string) => boolean): Promise<Entity[]> {
  const facts = (await guard.facts({ name: names, alias: names })).filter(({ state }) => state === "active");
  const aliases = facts.filter((fact) => fact.isAlias && fits(fact.object));
  const current = believe(guard, aliases).map(({ fact }) => fact);
  return distinctById([...facts.filter(({ subject }) => fits(subject.name)), ...current].map(({ subject }) => subject));
}

export function entitiesIn(guard: Guard, text: string): Promise<Entity[]> {
  return entitiesWhere(guard, possibleNames(text), (name) => mentions(text, name));
}

function entitiesCalled(guard: Guard, name: string): Promise<Entity[]> {
  return entitiesWhere(guard, [shortName(name)], (other) => isSameName(name, other));
}

async function entitiesStarting(guard: Guard, word: string): Promise<Entity[]> {
  const facts = await guard.facts({ first_word: [fullName(word)] });
  return distinctById(facts.filter(({ state }) => state === "active").map(({ subject }) => subject));
}

/** The relations that point at a name: whose contact, company or owner it is. */
export async function relationsTo(guard: Guard, name: string, clocks: Clocks): Promise<Belief[]> {
  const pointsThere = ({ objectId, object }: Fact): boolean => objectId !== null && isSameName(object, name);
  const subjects = (await guard.facts({ alias: [shortName(name)] })).filter(pointsThere).map(({ subject }) => subject);
  return believe(guard, await factsAbout(guard, distinctById(subjects)), clocks).filter(({ fact }) =>
    pointsThere(fact),
  );
}

export function isSelf({ viewer: { person } }: Guard, name: string): boolean {
  return /^(i|me|my|myself)$/i.test(name) || [person.name, person.id].some((own) => fullName(own) === fullName(name));
}

/** Everything that a name could stand for. Right for showing, where each fact is labelled with its subject. */
export async function entitiesFor(guard: Guard, name: string): Promise<Entity[]> {
  if (isSelf(guard, name)) return [personEntity(guard.viewer.person)];
  const known = await entitiesCalled(guard, name);
  return known.some((entity) => !isBareName(entity)) ? known : [...known, ...(await entitiesStarting(guard, name))];
}

/** The one entity that a statement is about. It never guesses between two. */
export async function resolveEntity(guard: Guard, name: string): Promise<Entity> {
  if (isSelf(guard, name)) return personEntity(guard.viewer.person);
  const called = await entitiesCalled(guard, name);
  const known = called.length > 0 ? called : (await entitiesStarting(guard, name)).filter(isTeammate);
  const confirmed = known.filter((entity) => !isBareName(entity));
  const exact = known.filter((entity) => fullName(entity.name) === fullName(name));
  const candidates = [confirmed, exact, known].find((some) => some.length > 0) ?? [namedEntity(name)];
  const named = candidates.filter((entity) => exact.includes(entity));
  const [only, another] = named.length > 0 ? named : candidates;
  if (only && !another) return only;
  const names = candidates.map((entity) => entity.name).join(", ");
  throw new KnackError(
    "usage",
    `“${name}” could be any of: ${names}. Say it again with the full name, an id or an address.`,
  );
}
