import { expect } from "vitest";
import { HARBOR } from "../support/team.ts";

export const CALLS = [
  ["intercom", "/contacts/search"],
  ["stripe", "/v1/invoices"],
  ["intercom", "/notes"],
  ["slack", "/chat.postMessage"],
] as const;

/** Makes the next requests to this path go wrong. The list fills with the time of every request to it. */
export function breakNext(service, path: string, mishaps: unknown[]): number[] {
  const times: number[] = [];
  const otherwise = service.mishap;
  service.mishap = (request) => {
    const isLookForMarker = path === "/notes" && request.method === "GET";
    if (!request.url.pathname.endsWith(path) || isLookForMarker) return otherwise(request);
    return mishaps[times.push(Date.now()) - 1];
  };
  return times;
}

export const answersIn = (thread) => thread.replies().filter(({ text }) => text.includes("+$225.00"));

export async function expectOneOfEach(team) {
  const before = team.notes().length;
  const thread = await team.ask(HARBOR);
  expect(answersIn(thread)).toMatchObject([{ text: expect.stringContaining("I added the internal note") }]);
  expect(team.notes()).toHaveLength(before + 1);
}
