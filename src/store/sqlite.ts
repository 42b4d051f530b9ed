import { type FileHandle, open } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import {
  CompiledQuery,
  type DatabaseConnection,
  type Dialect,
  type Driver,
  type QueryResult,
  SqliteDialect,
} from "kysely";
import { LRUCache } from "lru-cache";
import { codeOf } from "../base/errors.ts";
import { explainFailure, throwExplained } from "./failures.ts";
import type Sqlite from "better-sqlite3";

const LONGEST_LOCK_WAIT_MS = 30_000;

/**
 * Kysely's own driver will not do beside a second process. It waits for a lock by blocking the event loop, and its
 * transactions start as readers, which fail at their first write if anyone else has written meanwhile.
 */
function createDriver(sqlite: Sqlite.Database): Driver {
  const statements = new LRUCache<string, Sqlite.Statement>({ max: 500, memoMethod: (sql) => sqlite.prepare(sql) });

  function run<Row>({ sql, parameters }: CompiledQuery): QueryResult<Row> {
    const statement = statements.memo(sql);
    if (statement.reader) return { rows: statement.all(parameters) as Row[] };
    const { changes, lastInsertRowid } = statement.run(parameters);
    return { rows: [], numAffectedRows: BigInt(changes), insertId: BigInt(lastInsertRowid) };
  }

  async function executeQuery<Row>(query: CompiledQuery): Promise<QueryResult<Row>> {
    const deadline = performance.now() + LONGEST_LOCK_WAIT_MS;
    for (;;) {
      try {
        return run(query);
      } catch (error) {
        if (!codeOf(error).startsWith("SQLITE_BUSY") || performance.now() > deadline) throw explainFailure(error);
      }
      await sleep(1 + Math.random() * 4);
    }
  }

  const connection: DatabaseConnection = {
    executeQuery,
    async *streamQuery(query) {
      yield await executeQuery(query);
    },
  };
  const command = async (sql: string): Promise<void> => void (await executeQuery(CompiledQuery.raw(sql)));
  return {
    init: async () => void sqlite.pragma("busy_timeout = 0"),
    acquireConnection: async () => connection,
    releaseConnection: async () => {},
    beginTransaction: () => command("begin immediate"),
    commitTransaction: () => command("commit"),
    // On a full disk SQLite has rolled back by itself.
    rollbackTransaction: async () => (sqlite.inTransaction ? command("rollback") : undefined),
    destroy: async () => void sqlite.close(),
  };
}

export function sqliteDialect(sqlite: Sqlite.Database): Dialect {
  const dialect = new SqliteDialect({ database: sqlite });
  dialect.createDriver = () => createDriver(sqlite);
  return dialect;
}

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
