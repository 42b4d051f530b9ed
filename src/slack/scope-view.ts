import type { InputBlock, ModalView } from "@slack/web-api";
import type { HomeContext } from "../inbox/home.ts";
import { requireOwner } from "../learn/decisions.ts";
import { requireMethod } from "../library/methods.ts";
import { INTERCOM, slackChannelsAmong } from "../library/scope.ts";
import { accessHash } from "../manage/scope.ts";
import type { Access, Method } from "../store/library-records.ts";
import { isDm } from "../tools/slack/client.ts";
import { plainText, toBlockKit } from "./blocks.ts";
import { modalFrame, openModal } from "./form.ts";
import type { Origin, Reception } from "./reception.ts";

export const CALLBACK_ID = "knack:scope";
export const ALL_TEAMS = "all";
const MOST_LABEL_CHARS = 150;

function input(id: keyof Access, label: string, hint: string, element: InputBlock["element"]): InputBlock {
  const texts = { label: plainText(label, MOST_LABEL_CHARS), hint: plainText(hint, MOST_LABEL_CHARS) };
  return { type: "input", block_id: id, optional: true, ...texts, element: { ...element, action_id: "typed" } };
}

const typedList = (items: string[]): InputBlock["element"] => ({
  type: "plain_text_input",
  ...(items.length > 0 && { initial_value: items.join(", ") }),
});

async function toView({ directory }: Reception, method: Method, origin: Origin): Promise<ModalView> {
  const { id, title, scope } = method.profile;
  const handles = await directory.userGroups();
  const owners = await Promise.all(
    scope.owners.map((owner) => (owner.includes("@") ? directory.findByEmail(owner) : directory.person(owner))),
  );
  const groups = scope.userGroups.map((group) => (handles.has(group) ? `@${handles.get(group)}` : group));
  return {
    ...modalFrame("Change scope", "Save"),
    callback_id: CALLBACK_ID,
    private_metadata: JSON.stringify({ origin, methodId: id, seen: accessHash(method) }),
    blocks: [
      ...toBlockKit([{ kind: "text", text: `Who may use and teach “${title}”?` }]),
      input(
        "channels",
        "Channels",
        "With any, it works only there: not in DMs, nor in Intercom without a team below.",
        {
          type: "multi_conversations_select",
          initial_conversations: slackChannelsAmong(scope.channels).filter((channel) => !isDm(channel)),
          filter: { include: ["public", "private", "mpim"], exclude_external_shared_channels: true },
        },
      ),
      input("userGroups", "User groups", "Such as @billing. With none, every full member.", typedList(groups)),
      input(
        "intercomTeams",
        "Intercom teams",
        `Their numbers, or “${ALL_TEAMS}”. With only this filled in, it is shut in Slack.`,
        typedList([...scope.intercomTeams, ...(scope.channels.includes(INTERCOM) ? [ALL_TEAMS] : [])]),
      ),
      input("owners", "Owners", "With none, the default owners: usually the workspace's admins.", {
        type: "multi_users_select",
        initial_users: owners.flatMap((owner) => owner?.id ?? []),
      }),
    ],
  };
}

export function openScopeForm(
  reception: Reception,
  { knack }: HomeContext,
  origin: Origin,
  { methodId, triggerId }: { methodId: string; triggerId: string },
): Promise<void> {
  return openModal(reception, origin, triggerId, async ({ from }) => {
    await requireOwner(knack, methodId, from);
    return toView(reception, await requireMethod(knack.store, methodId), origin);
  });
}
