import { describe } from "vitest";
import { onSqlite } from "./site.ts";
import { testUsedStore } from "./used-store-suite.ts";

describe("a store that release 0.1.0 left in use", () => testUsedStore(onSqlite));
