import type { Identity } from "./client.ts";

type Linked = { kind: "contact" | "conversation" | "company"; id: string };

export function contactUrl({ appUrl, appId }: Identity, id: string): string {
  return `${appUrl}/a/apps/${appId}/users/${id}/all-conversations`;
}

export function conversationUrl({ appUrl, appId }: Identity, id: string): string {
  return `${appUrl}/a/inbox/${appId}/inbox/conversation/${id}`;
}

export function readIntercomLink({ hostname, pathname }: URL): Linked | undefined {
  if (!/^app(\.(eu|au))?\.intercom\.(com|io)$/.test(hostname)) return undefined;
  // A team's number can come first in the path.
  const conversation = /\/conversations?\/(\d+)/.exec(pathname)?.[1];
  if (conversation) return { kind: "conversation", id: conversation };
  const [, kind, id] = /\/(users|contacts|companies)\/([0-9a-f]{24})\b/.exec(pathname) ?? [];
  return id ? { kind: kind === "companies" ? "company" : "contact", id } : undefined;
}
