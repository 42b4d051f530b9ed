import { KnackError } from "../base/errors.ts";
import type { Tool } from "../method/tool.ts";
import type { Settings } from "./settings.ts";
import { connectIntercom, type Intercom, intercomTools } from "../tools/intercom/index.ts";
import { connectSlack, type Slack, slackTools } from "../tools/slack/index.ts";
import { stripeTools } from "../tools/stripe/index.ts";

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
    ...ifSetUp(settings.intercom, "Intercom", "INTERCOM_ACCESS_TOKEN", intercomTools(intercom)),
    ...ifSetUp(settings.stripe, "Stripe", "STRIPE_API_KEY", stripeTools(stripe)),
    ...ifSetUp(settings.slack, "Slack", "SLACK_BOT_TOKEN", slackTools(slack)),
  ];
  return { slack: settings.slack && slack, intercom: settings.intercom && intercom, tools };
}
