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
function unset(tools: Tool[], service: string, setting: string): Tool[] {
  const run = (): Promise<never> =>
    Promise.reject(new KnackError("refused", `${service} is not set up. Set ${setting}.`));
  return tools.map((tool) => ({ ...tool, run }));
}

export function connectServices(settings: Pick<Settings, "slack" | "intercom" | "stripe">): Services {
  const slack = settings.slack && connectSlack(settings.slack);
  const intercom = settings.intercom && connectIntercom(settings.intercom);
  const tools = [
    intercom
      ? intercomTools(intercom)
      : unset(
          intercomTools(connectIntercom({ token: "unset", baseUrl: NOWHERE })),
          "Intercom",
          "INTERCOM_ACCESS_TOKEN",
        ),
    settings.stripe
      ? stripeTools(settings.stripe)
      : unset(stripeTools({ apiKey: "unset", baseUrl: NOWHERE }), "Stripe", "STRIPE_API_KEY"),
    slack
      ? slackTools(slack)
      : unset(slackTools(connectSlack({ botToken: "unset", apiUrl: NOWHERE })), "Slack", "SLACK_BOT_TOKEN"),
  ];
  return { slack, intercom, tools: tools.flat() };
}
