import { type Logger, pino } from "pino";
import { codeOf, KnackError } from "./errors.ts";

export type Log = Logger;

/** Log ids, counts and causes. Never log a request's text, a record or a secret. */
export function createLog(level: string): Log {
  return pino({ level, base: null }, pino.destination({ fd: 2, sync: true }));
}

/** For a log. Any message but an outage's or a limit's may quote a request or a record, so its kind and place stand in. */
export function causeOf(error: unknown): string {
  if (error instanceof KnackError && ["service", "limit"].includes(error.fault))
    return error.message.replace(/".*"/s, '"…"');
  if (!(error instanceof Error)) return `a thrown ${typeof error}`;
  const detail = error instanceof KnackError ? error.fault : codeOf(error);
  const frames = (error.stack ?? "")
    .replace(error.message, "")
    .matchAll(/^ +at .*?([^/\\]+[/\\][^/\\]+:\d+):\d+\)?$/gm);
  return [`${error.name} ${detail}`.trim(), ...frames.take(3).map(([, place]) => place)].join(" at ");
}
