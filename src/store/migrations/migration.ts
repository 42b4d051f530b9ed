import type { CreateTableBuilder } from "kysely";
import type { Connection, Engine } from "../connection.ts";

export type Migration = (db: Connection, engine: Engine) => Promise<void>;

/** Adds `seq`, the primary key, which counts up in the order of insertion. */
export function withSequence<Name extends string>(
  table: CreateTableBuilder<Name>,
  engine: Engine,
): CreateTableBuilder<Name, "seq"> {
  return engine === "sqlite"
    ? table.addColumn("seq", "integer", (column) => column.primaryKey().autoIncrement())
    : table.addColumn("seq", "bigserial", (column) => column.primaryKey());
}

/** A table that `openTable` can use. `columns` are those that it is searched by. */
export async function createRecordTable(
  db: Connection,
  engine: Engine,
  name: string,
  columns: string[],
): Promise<void> {
  let table = withSequence(db.schema.createTable(name), engine)
    .addColumn("workspace", "text", (column) => column.notNull())
    .addColumn("id", "text", (column) => column.notNull())
    .addColumn("revision", "integer", (column) => column.notNull())
    .addColumn("created_at", "text", (column) => column.notNull())
    .addColumn("body", engine === "sqlite" ? "blob" : "bytea", (column) => column.notNull())
    .addUniqueConstraint(`${name}_id`, ["workspace", "id"]);
  for (const column of columns) table = table.addColumn(column, "text");
  await table.execute();
}
