import type { Person } from "../base/task.ts";
import { guarded } from "./guard.ts";
import { Scope } from "./records.ts";
import { alone, type Memory } from "./types.ts";

export async function grantedScopes({ tables }: Memory, personId: string): Promise<Scope[]> {
  const consent = await tables.consents.get(personId);
  return Scope.options.filter((scope) => !consent?.withdrawn.includes(scope));
}

/** Takes effect on the next read, for all that the person said and all that is about them. Resolves to what is granted. */
export function setConsent(
  memory: Memory,
  person: Person,
  change: "grant" | "withdraw",
  scopes: Scope[],
): Promise<Scope[]> {
  return guarded(memory, alone(person), { action: `${change} ${scopes.join(" ")}` }, async () => {
    await memory.tables.consents.add(person.id, { personId: person.id, withdrawn: [] });
    await memory.tables.consents.update(person.id, (consent) => ({
      ...consent,
      withdrawn: Scope.options.filter((scope) =>
        scopes.includes(scope) ? change === "withdraw" : consent.withdrawn.includes(scope),
      ),
    }));
    return grantedScopes(memory, person.id);
  });
}
