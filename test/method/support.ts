import { z } from "zod";
import { parseFolder } from "../../src/method/folder.ts";
import { defineTool } from "../../src/method/tool.ts";

const tool = (name, effect, input) =>
  defineTool({
    name,
    effect,
    input,
    description: name,
    notes: "",
    fields: { ids: [], personal: [], money: [] },
    run: () => Promise.reject(new Error(`${name} was really called`)),
  });

export const tools = new Map(
  [
    tool("shop.get", "read", z.strictObject({ id: z.string(), status: z.string().optional() })),
    tool("shop.note", "write", z.strictObject({ id: z.string(), report: z.unknown().optional() })),
  ].map((made) => [made.name, made]),
);

/** Seven lines, so that the first step is on line 8. */
export const HEAD = `id: orders
title: Orders
description: Sums up an order.
inputs:
  order: { description: The order, type: text }
report: "{ summary: 'Done' }"
steps:
`;

export const folderWith = (steps, files = {}) => parseFolder({ "method.yaml": HEAD + steps, ...files }, tools);
