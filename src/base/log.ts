import { type Logger, pino } from "pino";

export type Log = Logger;

/** Log ids, counts and causes. Never log a request's text, a record or a secret. */
export function createLog(level: string): Log {
  return pino({ level, base: null }, pino.destination({ fd: 2, sync: true }));
}
