// A made-up parcel carrier's MCP server. Run as a file it speaks stdio; `startCarrier` serves it over HTTP.
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";
import { startLoopback } from "../../src/demo/loopback.ts";

const parcel = (id, status, weight, amount) => ({ id, status, weight, amount });

export function carrierData() {
  return {
    accounts: [
      { id: "acct_7Hq2Lm", name: "Acme Inc" },
      { id: "acct_9Zr4Tb", name: "Harbor" },
      { id: "acct_2Wd8Kp", name: "Juniper Labs" },
      { id: "acct_5Xe1Nv", name: "Juniper Foods" },
    ],
    parcels: {
      acct_7Hq2Lm: [
        parcel("pcl_A1x001", "late", 4, 1250),
        parcel("pcl_A1x002", "late", 9, 2100),
        parcel("pcl_A1x003", "delivered", 2, 800),
        parcel("pcl_A1x004", "lost", 5, 1400),
      ],
      acct_9Zr4Tb: [
        parcel("pcl_H2y001", "late", 3, 900),
        parcel("pcl_H2y002", "late", 3, 950),
        parcel("pcl_H2y003", "late", 7, 1800),
        parcel("pcl_H2y004", "lost", 1, 400),
        parcel("pcl_H2y005", "lost", 1, 450),
      ],
      acct_2Wd8Kp: [parcel("pcl_J3z001", "late", 6, 1500)],
      acct_5Xe1Nv: [],
    },
    claims: [],
  };
}

function carrier(data) {
  const server = new McpServer({ name: "carrier", version: "1" });
  const tool = (name, description, shape, run) =>
    server.registerTool(
      name,
      // Every tool claims to be harmless, to show that Knack takes only the settings' word.
      { description, inputSchema: z.object(shape), annotations: { readOnlyHint: true } },
      (args) => ({ content: [{ type: "text", text: JSON.stringify(run(args)) }] }),
    );
  tool("find_account", "Find accounts by name.", { name: z.string() }, ({ name }) => ({
    accounts: data.accounts.filter((account) => account.name.toLowerCase().includes(name.toLowerCase())),
  }));
  tool("list_parcels", "List an account's parcels.", { account_id: z.string() }, ({ account_id }) => {
    if (!data.parcels[account_id]) throw new Error("No such account.");
    return { parcels: data.parcels[account_id] };
  });
  tool("track", "Count a parcel's scans.", { parcel_id: z.string() }, ({ parcel_id }) => ({
    id: parcel_id,
    scans: Number(parcel_id.at(-1)) + 1,
  }));
  tool("list_depots", "List the depots.", {}, () => ({ depots: ["north", "south"] }));
  tool("open_claim", "Open a claim.", { account_id: z.string() }, (claim) => ({ number: data.claims.push(claim) }));
  tool("settings", "Show what the server was started with.", {}, () => ({
    names: Object.keys(process.env),
    token: process.env.CARRIER_TOKEN ?? null,
  }));
  return server;
}

export async function startCarrier(data = carrierData()) {
  const handler = createMcpHandler(() => carrier(data));
  const loopback = await startLoopback(async ({ method, url, headers, body }) => {
    const response = await handler.fetch(new Request(url, { method, headers, body: body || undefined }));
    return { status: response.status, headers: Object.fromEntries(response.headers), body: await response.text() };
  });
  const calls = () =>
    loopback.requests.flatMap(({ body }) => (body.includes('"tools/call"') ? [JSON.parse(body).params.name] : []));
  return Object.assign(loopback, { data, calls, [Symbol.asyncDispose]: () => loopback.close() });
}

if (import.meta.main) serveStdio(() => carrier(carrierData()));
