// A made-up shop's MCP server, with seeded orders.
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { type Loopback, startLoopback } from "../../src/demo/loopback.ts";
import { diceFor } from "../support/dice.ts";

export interface Order {
  order_id: string;
  status: "pending" | "processed" | "delivered" | "cancelled";
  amount: number;
  currency: string;
  is_gift: boolean;
  shipping: "standard" | "express";
  country: string;
  /** Only `get_shipment` gives it. */
  carrier: string;
}

export function drawOrder(serial: number, draw: string): Order {
  const dice = diceFor("order", serial, draw);
  return {
    order_id: `W${dice.between(1000, 9999)}${100 + serial}`,
    status: dice.pick(["pending", "pending", "pending", "processed", "processed", "delivered", "cancelled"] as const),
    amount: dice.between(900, 90_000),
    currency: "usd",
    is_gift: dice.oneIn(3),
    shipping: dice.pick(["standard", "standard", "express"] as const),
    country: dice.pick(["US", "US", "US", "CA", "MX"]),
    carrier: dice.pick(["fedex", "usps", "dhl"]),
  };
}

/** The server's entry in a tools file, but for its address. */
export const SHOP_SETTINGS = {
  reads: ["get_order", "get_shipment"],
  fields: { ids: ["order_id"], team: ["status", "shipping", "country", "carrier"] },
  notes: "amount is in cents. status is pending, processed, delivered or cancelled.",
};

function shopServer(orders: Order[]): McpServer {
  const server = new McpServer({ name: "shop", version: "1" });
  const offer = (name: string, description: string, run: (order: Order) => object | null): unknown =>
    server.registerTool(name, { description, inputSchema: z.object({ order_id: z.string() }) }, ({ order_id }) => {
      const order = orders.find((one) => one.order_id === order_id.replace(/^#/, ""));
      return { content: [{ type: "text", text: JSON.stringify(order ? run(order) : null) }] };
    });
  offer("get_order", "Read an order.", ({ carrier: _carrier, ...order }) => order);
  offer("get_shipment", "Read an order's shipment. Null until it is processed.", ({ order_id, status, carrier }) =>
    status === "processed" || status === "delivered" ? { order_id, carrier } : null,
  );
  offer("cancel_pending_order", "Cancel an order. Only a pending order can be cancelled here.", (order) =>
    Object.assign(order, { status: "cancelled" }),
  );
  return server;
}

export function startShop(orders: Order[]): Promise<Loopback> {
  const handler = createMcpHandler(() => shopServer(orders));
  return startLoopback(async ({ method, url, headers, body }) => {
    const response = await handler.fetch(new Request(url, { method, headers, body: body || undefined }));
    return { status: response.status, headers: Object.fromEntries(response.headers), body: await response.text() };
  });
}
