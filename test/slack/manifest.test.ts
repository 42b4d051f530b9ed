import { globSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { parse } from "yaml";

const manifest = parse(readFileSync("manifest.yml", "utf8"));
const scopes = manifest.oauth_config.scopes.bot;
const HISTORY = ["channels:history", "groups:history", "im:history", "mpim:history"];

const NEEDS = {
  app_home_opened: [],
  app_mention: ["app_mentions:read"],
  "message.channels": ["channels:history"],
  "message.groups": ["groups:history"],
  "message.im": ["im:history"],
  "message.mpim": ["mpim:history"],
  "auth.test": [],
  "chat.postEphemeral": ["chat:write"],
  "chat.postMessage": ["chat:write"],
  "chat.update": ["chat:write"],
  "conversations.history": HISTORY,
  "conversations.info": ["channels:read", "groups:read", "mpim:read"],
  "conversations.open": ["im:write"],
  "conversations.replies": HISTORY,
  reactions: ["reactions:write"],
  "usergroups.list": ["usergroups:read"],
  "users.conversations": ["channels:read", "groups:read", "mpim:read"],
  "users.info": ["users:read"],
  "users.list": ["users:read"],
  "users.lookupByEmail": ["users:read.email"],
  "views.open": [],
  "views.publish": [],
};

it("asks for exactly the scopes that its events and the code's calls need", () => {
  const source = globSync("src/{slack,tools/slack}/**/*.ts").map((path) => readFileSync(path, "utf8"));
  const calls = Array.from(source.join().matchAll(/\bweb\.(\w+(?:\.\w+)?)[([]/g), ([, method]) => method);
  const uses = [...manifest.settings.event_subscriptions.bot_events, ...calls];
  expect(uses.filter((use) => !NEEDS[use])).toEqual([]);
  expect(new Set(scopes)).toEqual(new Set(uses.flatMap((use) => NEEDS[use])));
});

it("lets people write DMs, click buttons and open App Home", () => {
  expect(manifest.features.app_home).toEqual({
    home_tab_enabled: true,
    messages_tab_enabled: true,
    messages_tab_read_only_enabled: false,
  });
  expect(manifest.settings.interactivity.is_enabled).toBe(true);
});

it("has every scope explained in the docs", () => {
  const docs = readFileSync("docs/slack.md", "utf8");
  expect(scopes.filter((scope) => !docs.includes(`\`${scope}\``))).toEqual([]);
});
