// What one reader may see of the library and its runs, outside the thread in which things were said.
import { type Audience, type Person, TEAM } from "../base/task.ts";
import type { Tool } from "../method/tool.ts";
import type { Method, Verdict } from "../store/library-records.ts";
import type { Run } from "../store/run-records.ts";
import type { Tables } from "../store/store.ts";
import { type Defaults, isInScope, isOwner, isServed, mayCall, OPERATOR, type Requester } from "./scope.ts";

/** The workspace's full members as they are now. Someone who has left is undefined. */
export interface Members {
  person(id: string): Promise<Person | undefined>;
  /** The internal channels that they are in, with each one's name by its id. */
  channelsOf(id: string): Promise<Map<string, string>>;
  /** The id of Knack's DM with them. */
  dmOf(id: string): Promise<string>;
  /** Whether they have a seat in Intercom, in a team or not. */
  isInIntercom(person: Person): Promise<boolean>;
  /** Each user group's handle by its id. */
  userGroups(): Promise<Map<string, string>>;
}

export interface Visibility {
  person: Person;
  /** Those that they may use somewhere, and those that they own. Only an owner sees a retired one. */
  methods: Method[];
  canRead(audience: Audience): boolean;
  method(id: string): Method | undefined;
  owns(methodId: string): boolean;
  decides(verdict: Verdict): boolean;
  mayCall(tool: Pick<Tool, "scope">): boolean;
  seesRun(run: Run): boolean;
  seesVerdict(verdict: Verdict): boolean;
}

interface Library {
  store: Tables;
  policy: Defaults;
}

/** What this person may see, across all these places. */
export async function visibilityFrom(
  { store, policy }: Library,
  person: Person,
  places: Requester[],
): Promise<Visibility> {
  const all = new Map((await store.methods.list()).map((method) => [method.profile.id, method]));
  const audiences = new Set([TEAM, ...places.map(({ audience }) => audience)]);
  const canRead = (audience: Audience): boolean => audiences.has(audience);
  const admits = ({ scope }: Method["profile"]): boolean =>
    places.some((requester) => isInScope(scope, requester, policy));
  const owns = (id: string): boolean => isOwner(all.get(id), person, policy);
  const methods = [...all.values()].filter(
    ({ profile, audience, isRetired }) => canRead(audience) && (owns(profile.id) || (!isRetired && admits(profile))),
  );
  const method = (id: string): Method | undefined => methods.find(({ profile }) => profile.id === id);
  const isServedSomewhere = places.some((requester) => isServed(requester, policy));
  return {
    person,
    methods,
    canRead,
    method,
    owns,
    decides: ({ teacher, candidate }) => teacher?.id === person.id || owns(candidate.methodId),
    mayCall: (tool) => places.some((requester) => mayCall(tool, requester)),
    seesRun: (run) => canRead(run.audience) && (run.method ? method(run.method.id) !== undefined : isServedSomewhere),
    // An owner has to see what they are asked to approve, even if it is not a method of theirs yet.
    seesVerdict: ({ candidate: { methodId, audience }, state }) =>
      method(methodId) !== undefined || (owns(methodId) && (state === "waiting" || canRead(audience))),
  };
}

/** For a page that only this person sees: their own DM, each of their channels, and Intercom if they work there. */
export async function visibilityOf(library: Library, members: Members, person: Person): Promise<Visibility> {
  const at = (surface: Requester["place"]["surface"], channel: string, audience: Audience): Requester => ({
    person,
    place: { surface, channel, thread: null },
    audience,
  });
  if (person.id === OPERATOR.id) return visibilityFrom(library, person, [at("terminal", "terminal", TEAM)]);
  const [dm, channels, isInIntercom] = await Promise.all([
    members.dmOf(person.id),
    members.channelsOf(person.id),
    members.isInIntercom(person),
  ]);
  return visibilityFrom(library, person, [
    at("slack", dm, `person:${person.id}`),
    ...channels.keys().map((channel) => at("slack", channel, `channel:${channel}`)),
    ...(isInIntercom ? [at("intercom", "", TEAM)] : []),
  ]);
}
