import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { stringify } from "yaml";
import { startCarrier } from "../support/mcp-server.ts";
import { toolCalls } from "../support/scripted-model.ts";
import { startTeam } from "../support/team.ts";

export const READS = ["find_account", "list_parcels", "track", "list_depots"];
export const LATE = "How many of Acme's parcels are late?";
export const HARBOR_LATE = "How many of Harbor's parcels are late?";

export const call = (name, args = {}) => toolCalls({ name, arguments: args });

/** `statuses` are those that count as late. */
export const lateScript = (statuses = ["late"]) => `import { formatMoney } from "knack";
export default function ({ findAccount, listParcels }) {
  const late = listParcels.parcels.filter(({ status }) => ${JSON.stringify(statuses)}.includes(status));
  const postage = late.reduce((sum, { amount }) => sum + amount, 0);
  return {
    summary: \`\${findAccount.accounts[0].name} has \${late.length} late, sent for \${formatMoney(postage, "usd")}.\`,
    figures: [
      { key: "late", label: "Late", amount: late.length },
      { key: "postage", label: "Postage", amount: postage, currency: "usd", cites: late.map(({ id }) => \`\${id}.amount\`) },
    ],
  };
}`;

export const answer = (script = lateScript(), rest = {}) =>
  call("knack.answer", {
    script,
    uses: ["findAccount", "listParcels"],
    figures: { late: "Late", postage: "Postage" },
    name: "late-parcels",
    ...rest,
  });

export const lookUps = () => [
  call("carrier.find_account", { name: "Acme" }),
  call("carrier.list_parcels", { account_id: "acct_7Hq2Lm" }),
];

export const DESCRIPTION = {
  title: "Late parcels",
  description: "Counts a customer's late parcels and their postage.",
  examples: [
    "How many of Northwind's parcels are late?",
    "Does Northwind have late parcels?",
    "Count the late parcels for Northwind",
    "Any late parcels for Acme?",
  ],
  declines: ["How many of Northwind's parcels were delivered?"],
};

export const revision = (files) => ({
  outcome: "revised",
  files: Object.entries(files).map(([path, content]) => ({ path, content })),
  cites: [],
  explanation: "A scripted revision.",
});
export const GIVING_UP = { outcome: "gave_up", files: [], cites: [], explanation: "I see no way." };

export async function tempFiles(files) {
  const dir = await mkdtemp(join(tmpdir(), "knack-new-work-"));
  for (const [name, text] of Object.entries(files)) await writeFile(join(dir, name), text);
  return { dir, [Symbol.asyncDispose]: () => rm(dir, { recursive: true }) };
}

/** A team whose tools file names the carrier. `turns` are the agent loop's scripted turns. */
export async function startCarrierTeam({ turns = [...lookUps(), answer()], server, replies, env, ...options } = {}) {
  const carrier = await startCarrier();
  const file = (changes) =>
    stringify({ servers: { carrier: { url: carrier.url, reads: READS, ...server, ...changes } } });
  const files = await tempFiles({ "tools.yaml": file() });
  const path = join(files.dir, "tools.yaml");
  const team = await startTeam({
    ...options,
    env: { KNACK_TOOLS_FILE: path, ...env },
    replies: {
      tools: turns,
      route: () => ({ methodId: null, inputs: [] }),
      describe_method: () => DESCRIPTION,
      ...replies,
    },
  });
  const stop = team[Symbol.asyncDispose];
  return Object.assign(team, {
    carrier,
    async changeServer(changes) {
      await writeFile(path, file(changes));
      await team.restart();
    },
    /** What the agent loop's model was told of its last call. */
    toldAt: (turn) => team.model.askedFor("tools")[turn].messages.at(-1).content,
    offered() {
      const { tools, messages } = team.model.askedFor("tools").at(-1);
      const listed = messages[0].content.split("Other tools:")[1]?.match(/^[\w.]+(?=\()/gm) ?? [];
      return [...tools.map((tool) => tool.function.name), ...listed.map((name) => name.replaceAll(".", "__"))];
    },
    async [Symbol.asyncDispose]() {
      await stop();
      await carrier.close();
      await files[Symbol.asyncDispose]();
    },
  });
}
