import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { load as loadVectorSearch } from "sqlite-vec";
import { codeOf, messageOf } from "../../base/errors.ts";
import { type Database, INDEX_FILE } from "../../store/database.ts";
import { explainFailure } from "../../store/failures.ts";
import { type Entry, type IndexEngine, SKETCH_BITS } from "./engine.ts";

const SCHEMA = `
  create table if not exists entries (
    number integer primary key, workspace text not null, id text not null, shelf text not null, unique (workspace, id)
  );
  create table if not exists shelves (workspace text, shelf text, size integer, primary key (workspace, shelf));
  create trigger if not exists shelve after insert on entries begin
    insert into shelves values (new.workspace, new.shelf, 1) on conflict do update set size = size + 1;
  end;
  create trigger if not exists unshelve after delete on entries begin
    update shelves set size = size - 1 where workspace = old.workspace and shelf = old.shelf;
  end;
  create virtual table if not exists words using fts5 (terms, content = '', contentless_delete = 1);
  create virtual table if not exists sketches using vec0 (
    shelf text partition key, sketch bit[${SKETCH_BITS}], chunk_size = 256
  );`;

type OpenIndex = Omit<IndexEngine, "close">;

function prepareIndex(file: Sqlite.Database, workspace: string): OpenIndex {
  file.pragma("journal_mode = WAL");
  file.pragma("secure_delete = ON");
  loadVectorSearch(file);
  file.transaction(() => file.exec(SCHEMA)).immediate();

  const column = <T>(query: string) => file.prepare<unknown[], T>(query).pluck();
  const addEntry = file.prepare("insert into entries (workspace, id, shelf) values (?, ?, ?)");
  const addWords = file.prepare("insert into words (rowid, terms) values (?, ?)");
  const addSketch = file.prepare("insert into sketches (rowid, shelf, sketch) values (?, ?, vec_bit(?))");
  const numberOf = column<number>("select number from entries where workspace = ? and id = ?");
  const drops = ["entries", "words", "sketches"].map((table) => file.prepare(`delete from ${table} where rowid = ?`));
  const ids = column<string>("select id from entries where workspace = ?");
  const sizes = file.prepare<[string], { shelf: string; size: number }>("select * from shelves where workspace = ?");
  const frequency = column<number>("select count(*) from words where words match ?");
  const matching = column<string>(`
    select id from (select rowid, rank from words where words match ? order by rank limit ?) as best
    join entries on number = best.rowid order by best.rank`);
  const nearest = file.prepare<[Buffer, bigint, string], { id: string; distance: number }>(`
    with near as materialized (select rowid, distance from sketches where sketch match vec_bit(?) and k = ? and shelf = ?)
    select id, distance from near join entries on number = near.rowid`);

  function drop(id: string): void {
    const number = numberOf.get(workspace, id);
    if (number !== undefined) for (const statement of drops) statement.run(BigInt(number));
  }

  function put({ id, shelf, terms, sketch }: Entry): void {
    drop(id);
    const number = BigInt(addEntry.run(workspace, id, shelf).lastInsertRowid);
    addWords.run(number, terms.join(" "));
    if (sketch) addSketch.run(number, shelf, sketch);
  }

  return {
    put: async (entries) => file.transaction(() => entries.forEach(put)).immediate(),
    remove: async (gone) => file.transaction(() => gone.forEach(drop)).immediate(),
    ids: async () => ids.all(workspace),
    size: async (shelves) =>
      sizes.all(workspace).reduce((sum, { shelf, size }) => sum + (shelves?.includes(shelf) === false ? 0 : size), 0),
    frequencies: async (terms) => terms.map((term) => frequency.get(`"${term}"`) ?? 0),
    // FTS5 works out the same weights for itself.
    matching: async (terms, limit) => matching.all(terms.map(({ term }) => `"${term}"`).join(" OR "), limit),
    nearest: async (sketch, shelves, limit) =>
      shelves
        .flatMap((shelf) => nearest.all(sketch, BigInt(limit), shelf))
        .sort((a, b) => a.distance - b.distance)
        .slice(0, limit)
        .map(({ id }) => id),
    async compact() {
      // FTS5 only marks a row as deleted, and keeps its words until their segment is merged.
      file.exec("insert into words (words) values ('optimize')");
      file.pragma("wal_checkpoint(truncate)");
    },
  };
}

/** sqlite-vec reports damage to its own tables as a plain error. */
const isDamage = (error: unknown): boolean =>
  /^SQLITE_(CORRUPT|NOTADB|ERROR|CONSTRAINT|IOERR_SHORT_READ)/.test(codeOf(error));

/**
 * FTS5 and sqlite-vec, in a file of their own beside the store: it needs no backup, and can be deleted at any time.
 * Whenever it turns out to be damaged, it is replaced by an empty one, which `refill` fills from the stored notes.
 */
export function openSqliteIndex({ dataDir, workspace }: Database, refill: () => Promise<void>): IndexEngine {
  const path = join(dataDir, INDEX_FILE);
  let file: Sqlite.Database | undefined;
  let engine: OpenIndex | undefined;

  function close(): void {
    file?.close();
    file = engine = undefined;
  }

  function opened(): OpenIndex {
    file ??= new Sqlite(path);
    return (engine ??= prepareIndex(file, workspace));
  }

  /** One that is damaged again at once is a fault of the disk, and is not replaced over and over. */
  let isRefilling = false;

  async function use<T>(work: (index: OpenIndex) => Promise<T>): Promise<T> {
    const used = engine;
    try {
      return await work(opened());
    } catch (error) {
      // Another call has replaced the file meanwhile.
      if (used !== undefined && used !== engine) return use(work);
      if (!isDamage(error) || isRefilling) throw explainFailure(error);
    }
    close();
    for (const ending of ["", "-wal", "-shm"]) rmSync(path + ending, { force: true });
    isRefilling = true;
    await refill().finally(() => (isRefilling = false));
    return work(opened());
  }

  return {
    put: (entries) => use((index) => index.put(entries)),
    remove: (ids) => use((index) => index.remove(ids)),
    ids: () => use((index) => index.ids()),
    size: (shelves) => use((index) => index.size(shelves)),
    frequencies: (terms) => use((index) => index.frequencies(terms)),
    matching: (terms, limit) => use((index) => index.matching(terms, limit)),
    nearest: (sketch, shelves, limit) => use((index) => index.nearest(sketch, shelves, limit)),
    compact: () => use(async (index) => index.compact?.()),
    close: async () => close(),
  };
}

/** Changes nothing. Undefined if the file is sound, or is not there yet. */
export function damageToIndex(dataDir: string): string | undefined {
  if (!existsSync(join(dataDir, INDEX_FILE))) return undefined;
  using closing = new DisposableStack();
  try {
    const file = closing.adopt(new Sqlite(join(dataDir, INDEX_FILE)), (sqlite) => sqlite.close());
    loadVectorSearch(file);
    const verdict = String(file.pragma("quick_check(1)", { simple: true }));
    return verdict === "ok" ? undefined : verdict;
  } catch (error) {
    if (isDamage(error)) return messageOf(error);
    throw explainFailure(error);
  }
}
