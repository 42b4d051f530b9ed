import type { App } from "@slack/bolt";
import type { InputBlock, ModalView } from "@slack/web-api";
import { z } from "zod";
import { causeOf } from "../base/log.ts";
import { type Message, notice } from "../base/task.ts";
import { splitList } from "../base/text.ts";
import type { HomeContext } from "../inbox/home.ts";
import { requireOwner } from "../learn/decisions.ts";
import { tellOwners } from "../learn/tell.ts";
import { requireMethod } from "../library/methods.ts";
import { INTERCOM, slackChannelsAmong } from "../library/scope.ts";
import { accessHash, changeScope, describeAccess } from "../manage/scope.ts";
import { Access, type Method } from "../store/library-records.ts";
import type { JobKind } from "../store/queue.ts";
import { isRefusal, isDm } from "../tools/slack/client.ts";
import { plainText, toBlockKit } from "./blocks.ts";
import { modalFrame, openModal, Submission } from "./form.ts";
import { admit, explain, giveUpOrRetry, isTurnedAway, Origin, type Reception, slackJob } from "./reception.ts";

export const CALLBACK_ID = "knack:scope";
const ALL_TEAMS = "all";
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

const Subject = z.object({ origin: Origin, methodId: z.string(), seen: z.string() });
const field = <T extends z.ZodType>(state: T): z.ZodObject<{ typed: T }> => z.object({ typed: state });
const Typed = field(z.object({ value: z.string().nullish() })).transform(({ typed }) => [
  ...new Set(splitList(typed.value ?? "")),
]);
const Values = z.object({
  channels: field(z.object({ selected_conversations: z.array(z.string()) })),
  userGroups: Typed,
  intercomTeams: Typed,
  owners: field(z.object({ selected_users: z.array(z.string()) })),
});

const Filled = Subject.extend({ access: Access });
type Filled = z.infer<typeof Filled>;
const SCOPE_JOB: JobKind<Filled> = slackJob("slack.scope", Filled);

async function readSubmission({ directory }: Reception, body: unknown): Promise<Filled> {
  const { user, view } = Submission.parse(body);
  const { origin, ...subject } = Subject.parse(JSON.parse(view.private_metadata));
  const { channels, userGroups, intercomTeams, owners } = Values.parse(view.state.values);
  const ids = new Map([...(await directory.userGroups())].map(([id, handle]) => [handle.toLowerCase(), id]));
  const teams = intercomTeams.filter((typed) => typed.toLowerCase() !== ALL_TEAMS);
  const access = {
    channels: [...channels.typed.selected_conversations, ...(teams.length < intercomTeams.length ? [INTERCOM] : [])],
    userGroups: userGroups.map((typed) => ids.get(typed.replace(/^@/, "").toLowerCase()) ?? typed),
    intercomTeams: teams,
    owners: owners.typed.selected_users,
  };
  return { ...subject, access, origin: { ...origin, key: `slack:scope:${view.id}`, user: user.id } };
}

async function channelProblem({ slack }: Reception, id: string): Promise<string | undefined> {
  try {
    return (await slack.channel(id)).isShared ? "A channel is shared with another organisation." : undefined;
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return "I cannot see one of these channels. Invite me to it first.";
  }
}

/** By field. A slip here would shut a team out, or leave a method with no owner who can mend it. */
async function problemsWith(reception: Reception, access: Access): Promise<Record<string, string>> {
  const [handles, owners, channels] = await Promise.all([
    reception.directory.userGroups(),
    Promise.all(access.owners.map((id) => reception.directory.person(id))),
    Promise.all(access.channels.filter((id) => id !== INTERCOM).map((id) => channelProblem(reception, id))),
  ]);
  const group = access.userGroups.find((id) => !handles.has(id));
  const team = access.intercomTeams.find((id) => !/^\d+$/.test(id));
  const problems = {
    channels: channels.find(Boolean),
    userGroups: group && `There is no user group ${group}.`,
    intercomTeams: team && `${team} is not a number. A team's number is in the address of its inbox.`,
    owners: owners.includes(undefined) ? "Only full members of the workspace can be owners." : undefined,
  };
  return Object.fromEntries(Object.entries(problems).flatMap(([id, text]) => (text ? [[id, text]] : [])));
}

export function listenForScopes(
  app: App,
  reception: Reception,
  { knack, members }: HomeContext,
  showHome: (user: string, receipt: Message) => Promise<void>,
): void {
  const { queue, log } = reception;

  async function store(body: unknown): Promise<Record<string, string>> {
    try {
      const form = await readSubmission(reception, body);
      const problems = await problemsWith(reception, form.access);
      if (Object.keys(problems).length === 0)
        await queue.add(SCOPE_JOB, form, { key: form.origin.key, group: `home:${form.origin.user}` });
      return problems;
    } catch (error) {
      log.error({ cause: causeOf(error) }, "a form could not be stored");
      return { channels: explain(error) };
    }
  }

  async function apply({ origin, ...change }: Filled): Promise<Message> {
    const { from } = await admit(reception, origin);
    const method = await changeScope(knack, change, from);
    if (accessHash(method) === change.seen) return notice(`The scope of ${change.methodId} is as it was.`);
    const { users, owners } = await describeAccess(method, { policy: knack.policy, members }, from);
    const news = `${from.name} changed the scope of ${change.methodId}.`;
    const receipt = notice(`${news} It is now for ${users}, and owned by ${owners}.`);
    // The receipt may name a private channel.
    await tellOwners(knack, change.methodId, origin.key, (viewer) =>
      viewer === `person:${from.id}` ? receipt : notice(`${news} My Home tab shows the new one.`),
    );
    return receipt;
  }

  app.view(CALLBACK_ID, async ({ body, ack }) => {
    const errors = await store(body);
    await (Object.keys(errors).length > 0 ? ack({ response_action: "errors", errors }) : ack());
  });

  queue.handle(SCOPE_JOB, async (form, attempt) => {
    try {
      await showHome(form.origin.user, await apply(form));
    } catch (error) {
      if (isTurnedAway(error)) await showHome(form.origin.user, notice(explain(error)));
      else await giveUpOrRetry(reception, form.origin, error, attempt);
    }
  });
}
