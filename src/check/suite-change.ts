import { canonical } from "../base/json.ts";
import { entryFor, type SuiteEntry } from "../library/suite.ts";
import type { Candidate, StoredCheck } from "../store/library-records.ts";

/** What a folder would do to a method's suite. */
export interface SuiteChange {
  added: SuiteEntry[];
  /** Active checks that the folder leaves out or rewrites. */
  dropped: StoredCheck[];
  /** Suspended or retired checks that it holds. */
  revived: SuiteEntry[];
}

/** What an export renames is left out: a rule's words and example, and a case's writes and assertions. */
function expectationOf({ definition }: StoredCheck): string {
  if (definition.kind === "rule") {
    const { applies, holds, parts, guardsWrite, unless } = definition;
    return canonical({ applies, holds, parts, guardsWrite, unless });
  }
  const { writes: _writes, assert: _assert, ...expect } = definition.expect;
  return canonical(expect);
}

export function suiteChangeOf({ methodId, checks, kind }: Candidate, stored: StoredCheck[], now: string): SuiteChange {
  if (!checks) return { added: [], dropped: [], revived: [] };
  const active = stored.filter(({ state }) => state === "active");
  const states = new Map(stored.map(({ id, state }) => [id, state]));
  const taught = new Map(
    stored.filter(({ origin }) => origin !== "folder").map((check) => [check.definition.name, check]),
  );
  const offered = checks.map((check) => entryFor(methodId, check, now));
  // An exported folder carries the taught cases under other names and ids. The stored ones already stand for them.
  const fresh = offered.filter(({ check }) => {
    const original = taught.get(check.definition.name);
    return !original || expectationOf(original) !== expectationOf(check);
  });
  const ids = new Set(offered.map(({ check }) => check.id));
  const rewritten = new Set(fresh.map(({ check }) => check.definition.name));
  const isSetAside = ({ check }: SuiteEntry): boolean => ["suspended", "retired"].includes(states.get(check.id) ?? "");
  return {
    added: fresh.filter(({ check }) => !states.has(check.id)),
    dropped: active.filter(({ id, origin, definition }) =>
      origin === "folder" ? !ids.has(id) : rewritten.has(definition.name),
    ),
    // What an owner has set aside stays so when a release still ships it.
    revived: kind === "shipped" ? [] : fresh.filter(isSetAside),
  };
}
