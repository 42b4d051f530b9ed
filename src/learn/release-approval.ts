// A release often changes several methods. Each owner is asked once, about all of those that they own.
import { type Block, type Message, strongBlock, textBlock } from "../base/task.ts";
import { plural } from "../base/text.ts";
import { profileChangesOf } from "../library/promotion.ts";
import { verdictActions } from "../library/waiting.ts";
import type { Verdict } from "../store/library-records.ts";
import type { Workplace } from "../work/workplace.ts";
import { ownerIds, tellPerson } from "./tell.ts";

/** What comes up after an approval, such as a lesson that could not be learned again, is a decision of its own. */
export const awaitsFirstApproval = ({ state, approvedBy, candidate: { upgrade } }: Verdict): boolean =>
  state === "waiting" && !approvedBy && upgrade !== undefined && !upgrade.approved;

function releaseMessage(verdicts: Verdict[]): Message {
  const ids = verdicts.map(({ id }) => id);
  const [first = [], ...others] = verdicts.map(({ reasons }) => reasons);
  const shared = others.length > 0 ? first.filter((reason) => others.every((own) => own.includes(reason))) : [];
  const lists = verdicts.map((verdict): Block => {
    const { candidate, reasons, differences } = verdict;
    const changes = differences?.count ? [`It changes ${plural(differences.count, "replayed answer")}.`] : [];
    const items = [...reasons.filter((reason) => !shared.includes(reason)), ...profileChangesOf(verdict), ...changes];
    return { kind: "list", title: candidate.methodId, items };
  });
  return {
    kind: "approval",
    blocks: [
      strongBlock(`A new release changes ${plural(verdicts.length, "method")}, and needs an owner's approval.`),
      ...lists,
      ...(shared.length > 0 ? [{ kind: "list", title: "For each of them", items: shared } satisfies Block] : []),
      textBlock("Until then I answer as before. Afterwards I show you what reads differently, with Undo."),
      { kind: "footnote", text: `My Home tab lets you decide on each by itself · ${ids.join(", ")}` },
    ],
    actions: verdictActions({ id: ids.join(":") }),
  };
}

/** Every method of the release leads here, and to the same message, which is sent once. */
export async function askAboutRelease(knack: Workplace, asked: Verdict): Promise<void> {
  const { methods, verdicts } = knack.store;
  const waiting = await Promise.all(
    (await verdicts.list({ state: "waiting" })).filter(awaitsFirstApproval).map(async (verdict) => ({
      verdict,
      owners: await ownerIds(knack, await methods.get(verdict.candidate.methodId)),
    })),
  );
  for (const owner of waiting.find(({ verdict }) => verdict.id === asked.id)?.owners ?? []) {
    const own = waiting.filter(({ owners }) => owners.includes(owner)).map(({ verdict }) => verdict);
    await tellPerson(knack, owner, own.map(({ id }) => id).join(":"), releaseMessage(own));
  }
}
