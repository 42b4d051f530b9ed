import { z } from "zod";
import { thoseThatHold } from "../base/json.ts";

const texts = z.array(z.union([z.string(), z.int().transform(String)])).default([]);

/** An empty list of channels, groups or teams sets no limit of that kind. */
export const Scope = z.strictObject({
  channels: texts,
  userGroups: texts,
  intercomTeams: texts,
  /** Slack user ids or e-mail addresses. With none, the owners in the settings or else the workspace's admins. */
  owners: texts,
  tools: texts,
});
export type Scope = z.infer<typeof Scope>;

export const Routing = z.strictObject({
  /** Requests that this method serves. */
  examples: texts,
  /** Near misses that it must decline. */
  declines: texts,
});
export type Routing = z.infer<typeof Routing>;

/** The part of `method.yaml` that belongs to the method, whichever version is current. */
export const profileFields = {
  id: z.string().regex(/^[a-z0-9][a-z0-9-]{0,62}$/, "Use lower-case letters, digits and dashes"),
  title: z.string(),
  description: z.string(),
  routing: Routing.prefault({}),
  scope: Scope.prefault({}),
  /** Whether every change waits for an owner. */
  approval: z.boolean().default(false),
  /** Whether answers offer "Draft for customer". */
  customerDraft: z.boolean().default(false),
};

export const Profile = z.strictObject(profileFields);
export type Profile = z.infer<typeof Profile>;

function listChanges(before: string[], after: string[], what: string): string[] {
  const missingFrom = (list: string[], others: string[]): string[] => others.filter((item) => !list.includes(item));
  return [
    ...missingFrom(before, after).map((item) => `It adds “${item}” to ${what}.`),
    ...missingFrom(after, before).map((item) => `It takes “${item}” out of ${what}.`),
  ];
}

export function routingChanges(before: Routing, after: Routing): string[] {
  return [
    ...listChanges(before.examples, after.examples, "the requests that the method takes"),
    ...listChanges(before.declines, after.declines, "the requests that the method declines"),
  ];
}

const SCOPE_NAMES: Record<string, string> = { userGroups: "user groups", intercomTeams: "Intercom teams" };

/** Each difference, as a sentence. */
export function profileChanges(before: Profile, after: Profile): string[] {
  return [
    ...thoseThatHold([
      [before.title !== after.title, `It changes the title to “${after.title}”.`],
      [before.description !== after.description, `It changes the description to “${after.description}”.`],
      [
        before.approval !== after.approval,
        `It ${after.approval ? "adds" : "removes"} the need for an owner's approval of every change.`,
      ],
      [
        before.customerDraft !== after.customerDraft,
        `It turns the draft for the customer ${after.customerDraft ? "on" : "off"}.`,
      ],
    ]),
    ...routingChanges(before.routing, after.routing),
    ...Scope.keyof().options.flatMap((key) =>
      listChanges(before.scope[key], after.scope[key], `the method's ${SCOPE_NAMES[key] ?? key}`),
    ),
  ];
}
