import { type Loopback, startLoopback } from "../loopback.ts";
import { respond, type State } from "./api.ts";
import type { IntercomData } from "./data.ts";

export type { SentNote } from "./api.ts";
export { demoIntercomData, deskIntercomData, type IntercomData } from "./data.ts";

export type IntercomStandIn = Loopback & State;

export async function startIntercom(data: IntercomData): Promise<IntercomStandIn> {
  const state: State = { data, notes: [], customerReplies: [] };
  return Object.assign(await startLoopback((request) => respond(state, request)), state);
}
