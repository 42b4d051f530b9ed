import { stripControls } from "../base/text.ts";

const CLEAR_LINE = "\r\u001B[K";
const TICK_MS = 1000;

/**
 * Says on standard error what is being waited for. A terminal gets a line that counts the seconds and is then erased.
 * Anything else gets the line once, unless the log level asks for trouble only.
 */
export async function withProgress<T>(doing: string, work: () => Promise<T>): Promise<T> {
  const { stderr, env } = process;
  const text = `${stripControls(doing)}…`;
  if (!stderr.isTTY || env.TERM === "dumb") {
    if (!/^(warn|error|fatal|silent)$/i.test(env.KNACK_LOG_LEVEL ?? "")) stderr.write(`${text}\n`);
    return work();
  }
  const started = performance.now();
  const draw = (): void => {
    const line = `${text} ${Math.floor((performance.now() - started) / 1000)} s`;
    // A line that wraps could not be erased.
    stderr.write(`${CLEAR_LINE}${line.slice(0, (stderr.columns || Infinity) - 1)}`);
  };
  draw();
  const timer = setInterval(draw, TICK_MS);
  try {
    return await work();
  } finally {
    clearInterval(timer);
    stderr.write(CLEAR_LINE);
  }
}
