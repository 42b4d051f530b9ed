import type { Command } from "commander";
import { KnackError } from "../base/errors.ts";
import type { Message } from "../base/message.ts";
import { stripControls } from "../base/text.ts";
import { toText } from "../method/render.ts";

export interface JsonOption {
  json?: boolean;
}

/** Adds a command that prints, and so takes `--json`. */
export function printing(parent: Command, usage: string, description: string): Command {
  return parent.command(usage).description(description).option("--json", "print JSON");
}

export function print({ json }: JsonOption, value: unknown, text: string): void {
  if (json || text) console.log(json ? JSON.stringify(value, null, 2) : stripControls(text));
}

export function warn(text: string): void {
  console.error(stripControls(text));
}

export function describeMessages(messages: Message[]): string {
  return messages.map(({ blocks }) => toText(blocks)).join("\n\n");
}

export function columns(rows: string[][]): string {
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widthOf(column)))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}

export function readCount(option: string, text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new KnackError("usage", `${option} must be a whole number above 0.`);
  return Number(text);
}
