import { setTimeout as sleep } from "node:timers/promises";
import { KnackError } from "../base/errors.ts";
import { causeOf, type Log } from "../base/log.ts";
import type { Person, Place } from "../base/task.ts";
import type { Members } from "../library/scope.ts";
import type { Tool } from "../method/tool.ts";
import type { SlackDirectory } from "../slack/directory.ts";
import { cached } from "../tools/cached.ts";
import { findCustomerTool } from "../tools/customers/index.ts";
import { conversationUrl } from "../tools/intercom/guesses.ts";
import { connectIntercom, type Intercom, intercomTools } from "../tools/intercom/index.ts";
import type { Admin } from "../tools/intercom/records.ts";
import { connectSlack, type Slack, slackTools } from "../tools/slack/index.ts";
import { stripeTools } from "../tools/stripe/index.ts";
import type { Settings } from "./settings.ts";

/** Never called. It only lets a client be built, so that its tools can be described. */
const NOWHERE = "http://127.0.0.1:9";

export interface Services {
  slack: Slack | undefined;
  intercom: Intercom | undefined;
  tools: Tool[];
}

/** A service with no key keeps its tools' descriptions, so that methods can still be read and replayed. */
function ifSetUp(settings: object | undefined, service: string, setting: string, tools: Tool[]): Tool[] {
  const run = (): Promise<never> =>
    Promise.reject(new KnackError("refused", `${service} is not set up. Set ${setting}.`));
  return settings ? tools : tools.map((tool) => ({ ...tool, run }));
}

export function connectServices(settings: Pick<Settings, "slack" | "intercom" | "stripe">): Services {
  const slack = connectSlack(settings.slack ?? { botToken: "unset", apiUrl: NOWHERE });
  const intercom = connectIntercom(settings.intercom ?? { token: "unset", baseUrl: NOWHERE });
  const stripe = settings.stripe ?? { apiKey: "unset", baseUrl: NOWHERE };
  const tools = [
    findCustomerTool(settings.intercom && intercom, settings.stripe),
    ...ifSetUp(settings.intercom, "Intercom", "INTERCOM_ACCESS_TOKEN", intercomTools(intercom)),
    ...ifSetUp(settings.stripe, "Stripe", "STRIPE_API_KEY", stripeTools(stripe)),
    ...ifSetUp(settings.slack, "Slack", "SLACK_BOT_TOKEN", slackTools(slack)),
  ];
  return { slack: settings.slack && slack, intercom: settings.intercom && intercom, tools };
}

/** A page waits no longer than this for a service to say where its own pages are. */
const LINK_WAIT_MS = 1000;

/** Where a person can open a thread or a conversation. Undefined while Intercom cannot be reached. */
export async function urlOfPlace(
  { intercom }: Services,
  { surface, channel, thread }: Place,
): Promise<string | undefined> {
  if (surface === "slack")
    return `https://slack.com/archives/${channel}${thread ? `/p${thread.replace(".", "")}` : ""}`;
  if (surface !== "intercom" || !intercom) return undefined;
  const identity = await Promise.race([
    intercom.identify().catch(() => undefined),
    sleep(LINK_WAIT_MS, undefined, { ref: false }),
  ]);
  return identity && conversationUrl(identity, channel);
}

const TTL_MS = 5 * 60_000;

/** Slack's members, each with the Intercom teams of the teammate who has their address. */
export function createMembers(
  directory: SlackDirectory | undefined,
  intercom: Intercom | undefined,
  log: Log,
): Members {
  // Being in no team can only narrow what a person sees, so an outage there need not shut them out.
  const teammates = cached(TTL_MS, async () =>
    intercom?.listAdmins().catch((error: unknown) => {
      log.warn({ cause: causeOf(error) }, "going on without Intercom's teams");
    }),
  );
  async function seatOf(person: Person | undefined): Promise<Admin | undefined> {
    const address = person?.email?.toLowerCase();
    return address ? (await teammates())?.find(({ email }) => email?.toLowerCase() === address) : undefined;
  }
  return {
    async person(id) {
      const person = await directory?.person(id);
      return person && { ...person, intercomTeams: (await seatOf(person))?.team_ids ?? [] };
    },
    isInIntercom: async (person) => (await seatOf(person)) !== undefined,
    dmOf: async (id) => (await directory?.dmOf(id)) ?? id,
    channelsOf: async (id) => (await directory?.channelsOf(id)) ?? new Map(),
    userGroups: async () => (await directory?.userGroups()) ?? new Map(),
  };
}
