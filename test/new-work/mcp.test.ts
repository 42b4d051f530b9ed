import { join } from "node:path";
import { expect, it } from "vitest";
import { stringify } from "yaml";
import { audit } from "../../src/check/audit.ts";
import { activeChecks, withFixtures } from "../../src/library/suite.ts";
import { createModel } from "../../src/model/openai.ts";
import { readToolsFile } from "../../src/tools/mcp/connection.ts";
import { openMcpServers } from "../../src/tools/mcp/index.ts";
import { offer } from "../../src/work/agent/offer.ts";
import { MAYA, SAM } from "../support/team.ts";
import { startCarrier } from "../support/mcp-server.ts";
import { startModelServer } from "../support/model-servers.ts";
import { propose, RECIPE } from "./folders.ts";
import {
  answer,
  call,
  HARBOR_LATE,
  LATE,
  lateScript,
  lookUps,
  revision,
  startCarrierTeam,
  tempFiles,
} from "./support.ts";

const SERVER = join(import.meta.dirname, "../support/mcp-server.ts");
const DOWN = () => ({ reply: { status: 503, body: "Down" } });
const claiming = () => [...lookUps(), call("carrier.open_claim", { account_id: "acct_7Hq2Lm" }), answer()];
const CLAIM = { id: "claim", tool: "carrier.open_claim", args: { account_id: "steps.findAccount.accounts[0].id" } };

async function open(servers, env = {}) {
  const files = await tempFiles({ "tools.yaml": stringify({ servers }) });
  const marks = { get: async () => undefined, put: async () => {}, add: async () => true };
  const opened = await openMcpServers(join(files.dir, "tools.yaml"), marks, env);
  return { ...opened, [Symbol.asyncDispose]: () => opened.close().then(files[Symbol.asyncDispose]) };
}

it("gives a stdio server only the secrets that the file names", async () => {
  process.env.STRIPE_API_KEY = "rk_test_not_for_carriers";
  const carrier = {
    command: process.execPath,
    args: [SERVER],
    env: { CARRIER_TOKEN: "${OUR_TOKEN}" },
    reads: ["settings"],
    only: ["settings", "track"],
  };
  await using mcp = await open({ carrier }, { ...process.env, OUR_TOKEN: "carrier-secret" });
  delete process.env.STRIPE_API_KEY;
  expect(mcp.tools.map(({ name, effect }) => [name, effect])).toEqual([
    ["carrier.track", "write"],
    ["carrier.settings", "read"],
  ]);
  const { names, token } = await mcp.tools[1].run({}, {});
  expect(token).toBe("carrier-secret");
  expect(names.filter((name) => /STRIPE|OUR_|VITEST/.test(name))).toEqual([]);
});

it("names each server that it cannot use, keeps the others, and shows no secret", async () => {
  await using carrier = await startCarrier();
  await using strict = await startCarrier();
  strict.mishap = ({ headers }) => ({ reply: { status: 403, body: `Unknown: ${headers.authorization}` } });
  const servers = {
    carrier: { url: carrier.url, headers: { Authorization: "Bearer ${TOKEN}" }, reads: ["trak"] },
    strict: { url: strict.url, headers: { Authorization: "Bearer ${TOKEN}" } },
    absent: { command: "./no-such-program" },
    keyless: { url: carrier.url, headers: { Authorization: "${OTHER}" } },
  };
  await using mcp = await open(servers, { TOKEN: "very-secret" });
  expect(mcp.tools).toHaveLength(6);
  expect(carrier.requests[0].headers.authorization).toBe("Bearer very-secret");
  expect(mcp.problems).toEqual(
    [/has no tool trak/, /strict refused/, /absent did not answer/, /needs OTHER/].map((text) =>
      expect.stringMatching(text),
    ),
  );
  expect(mcp.problems.join()).not.toContain("very-secret");
});

it.each([
  ["servers:\n  crm:\n    command: a\n    read: [b]\n", /tools.yaml:4: servers.crm.read: unknown key/],
  ["servers:\n  crm: {}\n", /give either a command or a url/],
  ["servers:\n  stripe:\n    command: a\n", /taken by Knack's own tools/],
  ["servers:\n  crm:\n    url: crm.example\n", /must start with http/],
  ["servers:\n  crm:\n    command: a\n    scope: { channels: }\n", /scope.channels/],
])("says what is wrong with the settings file: %j", async (text, fault) => {
  await using files = await tempFiles({ "tools.yaml": text });
  await expect(readToolsFile(join(files.dir, "tools.yaml"))).rejects.toThrow(fault);
});

it("makes a write only on a click from within its scope, and only once", async () => {
  await using team = await startCarrierTeam({ turns: claiming(), server: { scope: { userGroups: ["S0BILLING"] } } });
  const thread = await team.ask(LATE, { user: SAM });
  expect(thread.lastReply()).toContain("Waiting for a click: open claim in carrier (account id: acct_7Hq2Lm).");
  await thread.click("Go ahead", MAYA);
  expect(team.lastEphemeral(MAYA)).toContain("not open to you here");
  expect(team.carrier.data.claims).toEqual([]);

  team.carrier.mishap = DOWN;
  await thread.click("Go ahead");
  expect(thread.lastReply()).toContain("I could not do this: open claim in carrier");
  team.carrier.mishap = () => undefined;
  await thread.click("Go ahead");
  expect(thread.lastReply()).toContain("Done: open claim in carrier");
  expect(team.carrier.data.claims).toHaveLength(1);
});

it("tells the model that routes of the writes that the asker's tools can make", async () => {
  const server = { scope: { userGroups: ["S0BILLING"] } };
  await using team = await startCarrierTeam({ turns: () => answer(), server });
  for (const user of [SAM, MAYA]) await team.ask("Open a claim with the carrier for Acme", { user });
  const told = team.model.askedFor("route").map(({ text }) => text.includes("carrier.open_claim"));
  expect(told).toEqual([true, false]);
});

it("never sends a write again whose reply was lost, even after a restart", async () => {
  await using team = await startCarrierTeam({ turns: claiming() });
  const thread = await team.ask(LATE);
  team.carrier.mishap = ({ body }) => (body.includes("open_claim") ? "lose-reply" : undefined);
  await thread.click("Go ahead");
  expect(thread.lastReply()).toContain("It may have gone through");
  team.carrier.mishap = () => undefined;
  await team.restart();
  await thread.click("Go ahead");
  expect(team.carrier.data.claims).toHaveLength(1);
});

it("starts, keeps and replays its methods while a server is down, and uses it again when it is back", async () => {
  await using team = await startCarrierTeam();
  await (await team.ask(LATE)).click("Looks right");
  team.carrier.mishap = DOWN;
  await team.restart();

  const { store } = team.knack;
  const suite = await withFixtures(store, await activeChecks(store, "late-parcels"));
  const rows = await audit(team.knack, (await team.edition("late-parcels")).version.recipe, suite, []);
  expect(new Set(rows.map(({ after }) => after))).toEqual(new Set(["pass"]));
  const thread = await team.ask(HARBOR_LATE);
  expect(thread.lastReply()).toContain("The MCP server carrier did not answer");

  team.carrier.mishap = () => undefined;
  await thread.click("Try again");
  expect(await thread.figures()).toMatchObject({ late: 3 });
});

it("says so when a corrected answer offers a write that the earlier one has made", async () => {
  await using team = await startCarrierTeam({ turns: claiming() });
  await propose(team, { steps: [...RECIPE.steps, CLAIM] });
  team.model.replies.revise_method = [revision({ "answer.js": lateScript(["late", "lost"]) })];
  const thread = await team.ask(LATE);
  await thread.reply("late=3");
  expect(thread.lastReply()).toContain("a click may make it a second time");
  expect(team.carrier.data.claims).toHaveLength(1);
});

it("keeps unquoted numbers in the tools file as they were typed", async () => {
  const typed = ["0012345", "2.10", "12345678901234567890", "1e3", "0x1F", "True"];
  await using files = await tempFiles({
    "tools.yaml": `servers:
  a: { command: x, args: [${typed}], env: { ID: 0012345, 007: 2.10 }, timeoutMs: 500, scope: { intercomTeams: [0070] } }`,
    "tools.json": '{ "servers": { "a": { "url": "http://127.0.0.1", "headers": { "id": 12345678901234567890 } } } }',
  });
  expect((await readToolsFile(join(files.dir, "tools.yaml"))).a).toMatchObject({
    args: typed,
    env: { ID: "0012345", "007": "2.10" },
    timeoutMs: 500,
    scope: { intercomTeams: ["0070"] },
  });
  expect((await readToolsFile(join(files.dir, "tools.json"))).a.headers).toEqual({ id: "12345678901234567890" });
});

const text = { type: "string" };
const by = (name) => ({ properties: { [name]: text }, required: [name] });
it.each([
  ["anyOf", { properties: { id: text, email: text }, anyOf: [{ required: ["id"] }, { required: ["email"] }] }],
  ["oneOf", { oneOf: [by("id"), by("email")] }],
  ["references", { oneOf: [{ $ref: "#/$defs/a" }, { $ref: "#/$defs/b" }], $defs: { a: by("id"), b: by("email") } }],
])(
  "offers a tool with %s at its root as a plain object, and checks its arguments by the whole",
  async (_what, schema) => {
    await using carrier = await startCarrier();
    const listed = { name: "list_depots", inputSchema: { type: "object", ...schema } };
    await using files = await tempFiles({
      "tools.yaml": stringify({ servers: { carrier: { url: carrier.url, reads: ["list_depots"] } } }),
    });
    // A server that is down keeps the tools that it last listed.
    carrier.mishap = DOWN;
    const mcp = await openMcpServers(join(files.dir, "tools.yaml"), { get: async () => [listed] }, {});
    carrier.mishap = () => undefined;
    const [tool] = mcp.tools;
    expect(await tool.run({ email: "a@b.example" }, {})).toEqual({ depots: ["north", "south"] });
    for (const args of [{}, { id: 7 }])
      await expect(tool.run(args, {})).rejects.toThrow("carrier.list_depots was given");
    await mcp.close();

    await using server = await startModelServer("openai");
    const model = createModel({ baseUrl: server.baseUrl, dialect: "openai", model: "small", timeoutMs: 60_000 });
    await model.chooseTools({ instructions: "", turns: [], tools: offer([tool]) });
    expect(server.sent[0].tools[0].parameters.properties).toEqual({ id: text, email: text });
  },
);
