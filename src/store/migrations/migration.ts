import type { CreateTableBuilder } from "kysely";
import type { Connection } from "../database.ts";

export type Engine = "sqlite" | "postgres";

export type Migration = (db: Connection, engine: Engine) => Promise<void>;

export function bytesType(engine: Engine): "blob" | "bytea" {
  return engine === "sqlite" ? "blob" : "bytea";
}

/** Adds `seq`, the primary key, which counts up in the order of insertion. */
export function withSequence<Name extends string>(
  table: CreateTableBuilder<Name>,
  engine: Engine,
): CreateTableBuilder<Name, "seq"> {
  return engine === "sqlite"
    ? table.addColumn("seq", "integer", (column) => column.primaryKey().autoIncrement())
    : table.addColumn("seq", "bigserial", (column) => column.primaryKey());
}
