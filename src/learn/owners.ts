import { idFor } from "../base/json.ts";
import type { Block, Message } from "../base/message.ts";
import { type Audience, mayShow } from "../base/task.ts";
import { plural } from "../base/text.ts";
import { namedOwners } from "../library/scope.ts";
import { diffRecipes } from "../method/files.ts";
import type { Method, Verdict } from "../store/library-records.ts";
import type { Workplace } from "../work/workplace.ts";
import { verdictActions } from "../library/overview.ts";

async function ownerIds({ policy, people }: Workplace, method: Method | undefined): Promise<string[]> {
  const named = namedOwners(method, policy);
  if (named.length === 0) return (await people.admins()).map(({ id }) => id);
  const ids = await Promise.all(
    named.map(async (owner) => (owner.includes("@") ? (await people.findByEmail(owner))?.id : owner)),
  );
  return ids.filter((id) => id !== undefined);
}

/** Sends each owner a DM, once for each cause. `compose` gets the owner's audience, to leave out what is not for them. */
export async function tellOwners(
  knack: Workplace,
  methodId: string,
  cause: string,
  compose: (viewer: Audience) => Message,
): Promise<void> {
  for (const id of await ownerIds(knack, await knack.store.methods.get(methodId)))
    await knack.outbox.post(
      idFor("dm", cause, id),
      { surface: "slack", channel: id, thread: null },
      compose(`person:${id}`),
    );
}

export async function askForApproval(knack: Workplace, verdict: Verdict): Promise<void> {
  const { id, candidate, reasons, rows } = verdict;
  const { methodId, parentId, recipe, author, reason, audience } = candidate;
  const diff = diffRecipes(parentId ? (await knack.store.versions.require(parentId)).recipe : undefined, recipe);
  const passed = rows.filter(({ after }) => after === "pass").length;
  await tellOwners(knack, methodId, id, (viewer) => ({
    kind: "approval",
    blocks: [
      { kind: "text", text: `A change to ${methodId} by ${author} needs an owner's approval.`, isStrong: true },
      { kind: "text", text: mayShow(audience, viewer) ? reason : "It was taught in private." },
      { kind: "list", title: "Why you are asked", items: reasons },
      ...(diff ? [{ kind: "code", text: diff } satisfies Block] : []),
      { kind: "footnote", text: `${passed} of ${plural(rows.length, "replayed row")} pass · ${id}` },
    ],
    actions: verdictActions(verdict),
  }));
}
