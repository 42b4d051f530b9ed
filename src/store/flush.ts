import { type FileHandle, open } from "node:fs/promises";
import { throwExplained } from "./failures.ts";

interface Flusher {
  flush(): Promise<void>;
  close(): Promise<void>;
}

/**
 * Puts SQLite's log on the disk. SQLite could do so at every commit, but would hold up the event loop each time. This
 * runs beside it, and callers that come together share one sync. The log is in order, so it covers all earlier commits.
 */
export function createFlusher(databasePath: string): Flusher {
  let log: FileHandle | undefined;
  let underWay: Promise<unknown> = Promise.resolve();
  let next: Promise<void> | undefined;

  async function sync(): Promise<void> {
    // A sync that has begun may miss what is committed from now on.
    next = undefined;
    // SQLite keeps no lock on this file, and removes it only when its last connection closes.
    log ??= await open(`${databasePath}-wal`, "r+");
    await log.datasync();
  }

  return {
    flush(): Promise<void> {
      next ??= underWay.then(sync).catch(throwExplained);
      underWay = next.catch(() => {});
      return next;
    },
    async close(): Promise<void> {
      await underWay;
      await log?.close();
    },
  };
}
