import { WebClient } from "@slack/web-api";
import { parse } from "yaml";
import { z } from "zod";
import type { Settings } from "../app/settings.ts";
import { shippedPath } from "../base/resources.ts";
import { readText } from "../base/text.ts";
import { connectSlack, type Slack, toSlackError } from "../tools/slack/client.ts";
import { failed, failure, type Finding, ok, skipped, warning } from "./finding.ts";

const Manifest = z.object({ oauth_config: z.object({ scopes: z.object({ bot: z.array(z.string()) }) }) });
const SignIn = z.object({
  team: z.string().optional(),
  team_id: z.string(),
  bot_id: z.string().optional(),
  // The SDK copies these from the reply's headers.
  response_metadata: z.object({ scopes: z.array(z.string()).optional() }).optional(),
});
const Channel = z.object({ channel: z.object({ is_member: z.boolean().optional() }) });
const User = z.object({ user: z.object({ deleted: z.boolean().optional() }) });

const COPY_BOT_TOKEN = `Set SLACK_BOT_TOKEN to the Bot User OAuth Token (xoxb-…) on the app's "OAuth & Permissions" page.`;
const slackFailure = (error: unknown, fix: string): Finding => failure(error, fix, "SLACK_API_URL");

/** The scopes that Knack can do without, and what that costs. */
const WITHOUT_SCOPE: Record<string, string> = {
  "reactions:write": "Requests get no 👀.",
  "usergroups:read": "Nobody counts as a member of a user group.",
  "users:read.email": "Intercom teammates are not matched with Slack members.",
};

async function examineScopes(granted: string[] | undefined): Promise<Finding> {
  const wanted = Manifest.parse(parse(await readText(shippedPath("manifest.yml")))).oauth_config.scopes.bot;
  if (!granted)
    return warning("Slack's reply did not list the token's scopes.", "Compare them with manifest.yml yourself.");
  const missing = wanted.filter((scope) => !granted.includes(scope));
  if (missing.length === 0) return ok(`The token has all ${wanted.length} scopes of manifest.yml.`);
  const costs = missing.map((scope) => WITHOUT_SCOPE[scope]);
  const text = `The token lacks scopes of manifest.yml: ${missing.join(", ")}.`;
  const fix = `Add them under "OAuth & Permissions", and reinstall the app.`;
  return costs.includes(undefined) ? failed(text, fix) : warning([text, ...costs].join(" "), fix);
}

async function examineAppToken(slack: Slack, appToken: string): Promise<Finding> {
  try {
    // This only hands out an address. Nobody connects to it, so a running bot loses no events.
    await new WebClient(appToken, slack.clientOptions()).apps.connections.open();
    return ok("The app-level token can open Socket Mode.");
  } catch (error) {
    return slackFailure(
      toSlackError("open Socket Mode", error, "SLACK_APP_TOKEN"),
      `Under "Basic Information", create an app-level token with connections:write, and set SLACK_APP_TOKEN to it.`,
    );
  }
}

async function examineChannel(slack: Slack, id: string): Promise<Finding> {
  const fix = `Type /invite @Knack in ${id}, or correct KNACK_CHANNELS.`;
  return slack
    .call(`read the channel ${id}`, Channel, (web) => web.conversations.info({ channel: id }))
    .then(({ channel }) =>
      channel.is_member === false ? failed(`Knack is not in ${id}.`, fix) : ok(`Knack sees ${id}.`),
    )
    .catch((error: unknown) => slackFailure(error, fix));
}

async function examineOwner(slack: Slack, id: string): Promise<Finding> {
  const fix = `Correct KNACK_OWNERS: a member's id is under "Copy member ID" in their profile.`;
  return slack
    .call(`find the owner ${id}`, User, (web) => web.users.info({ user: id }))
    .then(({ user }) => (user.deleted ? failed(`The owner ${id} is deactivated.`, fix) : ok(`The owner ${id} exists.`)))
    .catch((error: unknown) => slackFailure(error, fix));
}

export async function examineSlack({ slack: settings, channels, owners }: Settings): Promise<Finding[]> {
  if (!settings) return [skipped("SLACK_BOT_TOKEN is not set.")];
  const slack = connectSlack(settings);
  const { appToken, signingSecret } = settings;
  const transport: Finding[] = [];
  if (appToken) transport.push(await examineAppToken(slack, appToken));
  else if (signingSecret) transport.push(skipped("SLACK_SIGNING_SECRET is set. Only an event from Slack can test it."));
  let signIn: z.infer<typeof SignIn>;
  try {
    signIn = await slack.call("sign in to Slack", SignIn, (web) => web.auth.test());
  } catch (error) {
    return [slackFailure(error, COPY_BOT_TOKEN), ...transport];
  }
  if (!signIn.bot_id) return [failed("The token is a person's, not a bot's.", COPY_BOT_TOKEN), ...transport];
  return [
    ok(`The bot token works in the workspace ${signIn.team ?? signIn.team_id}.`),
    await examineScopes(signIn.response_metadata?.scopes),
    ...transport,
    ...(await Promise.all([
      ...channels.map((id) => examineChannel(slack, id)),
      ...owners.map((id) => examineOwner(slack, id)),
    ])),
  ];
}
