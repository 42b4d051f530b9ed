import type { CreateTableBuilder, Kysely } from "kysely";

export type Engine = "sqlite" | "postgres";

export type Migration = (db: Kysely<Record<never, never>>, engine: Engine) => Promise<void>;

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
