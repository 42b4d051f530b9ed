import { mayShow } from "../base/task.ts";
import { isTeammate, personEntity } from "./names.ts";
import { entitiesOf, type Item, type Scope } from "./records.ts";
import type { Viewer } from "./types.ts";
import type { Vocabulary } from "./vocabulary.ts";

export interface Policy {
  workspace: string;
  vocabulary: Vocabulary;
  /** The scopes that each teammate has withdrawn, by entity id. */
  withdrawn: ReadonlyMap<string, Scope[]>;
}

/** The teammates whose consent an item needs: whoever said it, and whoever it is about. */
function peopleOf(item: Item): string[] {
  const about = entitiesOf(item);
  return [...about.filter(isTeammate), ...(item.source.by ? [personEntity(item.source.by)] : [])].map(({ id }) => id);
}

export function hasConsent({ withdrawn, vocabulary }: Policy, item: Item, scope: Scope): boolean {
  if (!item.consent.includes(scope)) return false;
  if (scope === "model" && item.tags.some((tag) => vocabulary.tags.get(tag)?.model === false)) return false;
  return !peopleOf(item).some((id) => withdrawn.get(id)?.includes(scope));
}

const isAlone = ({ person, audience }: Viewer): boolean => audience === `person:${person.id}`;

function mayReadTag({ vocabulary }: Policy, viewer: Viewer, item: Item, tag: string): boolean {
  const readers = vocabulary.tags.get(tag)?.readers;
  if (!readers) return true;
  const { id, userGroups, isAdmin } = viewer.person;
  const roles = [id, ...userGroups, ...(isAdmin ? ["admins"] : [])];
  return isAlone(viewer) && (item.source.by?.id === id || roles.some((role) => readers.includes(role)));
}

/** With no `uses`, the item is only to be shown. */
export function mayRead(policy: Policy, viewer: Viewer, item: Item, uses: Scope[]): boolean {
  if (item.workspace !== policy.workspace || !mayShow(item.audience, viewer.audience)) return false;
  if (!item.tags.every((tag) => mayReadTag(policy, viewer, item, tag))) return false;
  // Whatever they have withdrawn, people can look at what concerns them, so that they can have it forgotten.
  const isOwn = isAlone(viewer) && peopleOf(item).includes(personEntity(viewer.person).id);
  return [...uses, ...(isOwn ? [] : ["share" as const])].every((scope) => hasConsent(policy, item, scope));
}

/** Why the viewer may not add this item, if they may not. */
export function refusalToAdd(policy: Policy, viewer: Viewer, item: Item): string | undefined {
  if (item.workspace !== policy.workspace || ![viewer.audience, `person:${viewer.person.id}`].includes(item.audience))
    return "What is said here can only be kept for those who can read it here.";
  if (!hasConsent(policy, item, "keep")) return "I did not keep that: someone it concerns has withdrawn their consent.";
  const isSetting = item.kind === "fact" && policy.vocabulary.predicates.get(item.predicate)?.setting;
  if (isSetting && item.subject.id !== personEntity(viewer.person).id) return "People choose that for themselves.";
  return undefined;
}

/** Why the viewer may not forget or restore an item that they can read, if they may not. */
export function refusalToRetire({ person }: Viewer, item: Item): string | undefined {
  const isPersonal = item.kind === "fact" && isTeammate(item.subject);
  if (!isPersonal || person.isAdmin || peopleOf(item).includes(personEntity(person).id)) return undefined;
  return `Only ${item.subject.name}, whoever said it, or an admin can change that.`;
}
