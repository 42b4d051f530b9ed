import { readFileSync } from "node:fs";

const SAMPLE_MS = 10;

/** The highest totals so far, in MB, over a process and the children that it had at that moment. */
export interface MemoryWatch extends Disposable {
  /** The sum of their resident sizes. */
  resident: number;
  /** The same with Node's own program counted once, as the machine holds it, and not once for each process. */
  held: number;
}

/** A process that has just ended has no such file, or no such fields. */
function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, "utf8");
  } catch {
    return "";
  }
}

/** It reads /proc, so it needs Linux. */
export function watchMemory(pid: number): MemoryWatch {
  if (readProc(`${pid}/status`) === "") throw new Error("Measuring memory needs Linux's /proc.");
  const timer = setInterval(() => {
    const children = readProc(`${pid}/task/${pid}/children`).split(" ").filter(Boolean);
    const statuses = [pid, ...children].map((id) => readProc(`${id}/status`));
    const megabytes = (field: string): number[] =>
      statuses.map((status) => (Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)?.[1] ?? 0) * 1024) / 1e6);
    const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
    const [resident, inFiles] = [sum(megabytes("VmRSS")), megabytes("RssFile")];
    watch.resident = Math.max(watch.resident, resident);
    watch.held = Math.max(watch.held, resident - sum(inFiles) + Math.max(...inFiles));
  }, SAMPLE_MS);
  const watch: MemoryWatch = { resident: 0, held: 0, [Symbol.dispose]: () => clearInterval(timer) };
  return watch;
}
