import { KnackError } from "../base/errors.ts";
import { Scope } from "./records.ts";
import { guarded, type Memory, type Viewer } from "./guard.ts";

interface ConsentChange {
  personId: string;
  change: "grant" | "withdraw";
  scopes: Scope[];
}

export async function grantedScopes({ tables }: Memory, personId: string): Promise<Scope[]> {
  const consent = await tables.consents.get(personId);
  return Scope.options.filter((scope) => !consent?.withdrawn.includes(scope));
}

/** Takes effect on the next read, for all that the person said and all that is about them. Resolves to what is granted. */
export function setConsent(
  memory: Memory,
  viewer: Viewer,
  { personId, change, scopes }: ConsentChange,
): Promise<Scope[]> {
  return guarded(memory, viewer, { action: `${change} ${scopes.join(" ")} for ${personId}` }, async () => {
    if (viewer.person.id !== personId && !viewer.person.isAdmin)
      throw new KnackError("refused", "Only an admin can record someone else's consent.");
    await memory.tables.consents.add(personId, { personId, withdrawn: [] });
    await memory.tables.consents.update(personId, (consent) => ({
      ...consent,
      withdrawn: Scope.options.filter((scope) =>
        scopes.includes(scope) ? change === "withdraw" : consent.withdrawn.includes(scope),
      ),
    }));
    return grantedScopes(memory, personId);
  });
}
