import { KnackError } from "../base/errors.ts";
import { type Audience, mayShow, Person, type Place, type Task, TEAM } from "../base/task.ts";
import type { Scope } from "../method/profile.ts";
import type { Tool, Toolbox } from "../method/tool.ts";
import type { Method, Verdict } from "../store/library-records.ts";
import type { Run } from "../store/run-records.ts";
import type { Tables } from "../store/store.ts";

/** The settings' owners and channels, which stand in where a method names none. */
export interface Defaults {
  owners: string[];
  channels: string[];
}

/** Who is asking, and where. */
export interface Requester {
  person: Person;
  place: Place;
  audience: Audience;
}

/** Whoever can run the command line holds the keys already, so no scope shuts them out. */
export const OPERATOR = Person.parse({ id: "operator", name: "The operator" });
/** The operator with `--approve`. */
export const OPERATOR_AS_OWNER: Person = { ...OPERATOR, isAdmin: true };

/** In a list of channels, it admits Intercom's conversations. */
export const INTERCOM = "intercom";
/** The one channel of a method that was taught on the command line. */
const TERMINAL = "terminal";

export const slackChannelsAmong = (channels: string[]): string[] =>
  channels.filter((id) => id !== INTERCOM && id !== TERMINAL);

export const requesterOf = ({ asker, place, audience }: Task): Requester => ({ person: asker, place, audience });

const shares = (a: string[], b: string[]): boolean => a.some((item) => b.includes(item));

/** Fails closed: once any limit is set, a way in that no limit admits is shut. */
function isInScope(
  scope: Pick<Scope, "channels" | "userGroups" | "intercomTeams">,
  { person, place }: Requester,
  defaults: Defaults,
): boolean {
  if (place.surface === "terminal") return true;
  const { userGroups, intercomTeams } = scope;
  const isInGroup = userGroups.length === 0 || shares(userGroups, person.userGroups);
  if (place.surface === "intercom") {
    if (intercomTeams.length > 0) return shares(intercomTeams, person.intercomTeams);
    return (scope.channels.length === 0 || scope.channels.includes(INTERCOM)) && isInGroup;
  }
  if (intercomTeams.length > 0 && scope.channels.length === 0 && userGroups.length === 0) return false;
  const channels = scope.channels.length > 0 ? scope.channels : defaults.channels;
  return isInGroup && (channels.length === 0 || channels.includes(place.channel));
}

/** Whether Knack works here at all, for what belongs to no method. */
export function isServed(requester: Requester, defaults: Defaults): boolean {
  return isInScope({ channels: [], userGroups: [], intercomTeams: [] }, requester, defaults);
}

/** A tool's own scope holds beside that of whatever calls it. */
export function mayCall({ scope }: Pick<Tool, "scope">, requester: Requester): boolean {
  return !scope || isInScope(scope, requester, { owners: [], channels: [] });
}

export function toolsOpenTo(task: Task, tools: Toolbox): Toolbox {
  return new Map([...tools].filter(([, tool]) => mayCall(tool, requesterOf(task))));
}

export function requireTools(names: string[], tools: Toolbox, requester: Requester): void {
  const shut = names.find((name) => !mayCall(tools.get(name) ?? {}, requester));
  if (shut) throw new KnackError("refused", `That needs the tool ${shut}, which is not open to you here.`);
}

export function isVisible(method: Method, { place, audience }: Pick<Requester, "place" | "audience">): boolean {
  return !method.isRetired && (place.surface === "terminal" || mayShow(method.audience, audience));
}

/** Using a method and teaching it take the same right. */
export function mayUse(method: Method, requester: Requester, defaults: Defaults): boolean {
  return isVisible(method, requester) && isInScope(method.profile.scope, requester, defaults);
}

/** Slack ids or e-mail addresses. With none, the workspace's admins own the method. */
export function namedOwners(method: Method | undefined, defaults: Defaults): string[] {
  const owners = method?.profile.scope.owners ?? [];
  return owners.length > 0 ? owners : defaults.owners;
}

export function isOwner(method: Method | undefined, person: Person, defaults: Defaults): boolean {
  const owners = namedOwners(method, defaults);
  if (owners.length === 0 || person.id === OPERATOR.id) return person.isAdmin;
  return owners.some((owner) => owner === person.id || owner.toLowerCase() === person.email?.toLowerCase());
}

/** Each way in which `after` admits more than `before`, in words for an owner. */
export function widenings(before: Scope, after: Scope): string[] {
  const added = (key: keyof Scope): string[] => after[key].filter((item) => !before[key].includes(item));
  const limits = { channels: "channels", userGroups: "user groups", intercomTeams: "Intercom teams" } as const;
  const found = (["channels", "userGroups", "intercomTeams"] as const).flatMap((key) => {
    if (before[key].length > 0 && after[key].length === 0) return [`It lifts the limit on ${limits[key]}.`];
    // Even a first entry can widen: it may open Intercom, or a channel that the settings leave out.
    return added(key).length > 0 ? [`It admits the ${limits[key]} ${added(key).join(", ")}.`] : [];
  });
  if (added("owners").length > 0 || after.owners.length !== before.owners.length)
    found.push(`It changes the owners to ${after.owners.join(", ") || "the default ones"}.`);
  if (added("tools").length > 0) found.push(`It may use new tools: ${added("tools").join(", ")}.`);
  return found;
}

// What one reader may see of the library and its runs, outside the thread in which things were said.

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
  audiences: Audience[];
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
    audiences: [...audiences],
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
