import { z } from "zod";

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
