import type { Command } from "commander";
import { KnackError } from "../base/errors.ts";
import { isSlackId } from "../base/task.ts";
import { splitList } from "../base/text.ts";
import { requireMethod } from "../library/methods.ts";
import { INTERCOM } from "../library/scope.ts";
import { accessHash } from "../manage/scope.ts";
import { openInstalled } from "./open.ts";
import { type JsonOption, printing } from "./output.ts";
import { pressAsOwner } from "./talk.ts";

type Lists = Partial<Record<"channels" | "userGroups" | "intercomTeams" | "owners", string[]>>;

async function press(options: JsonOption, name: string, target: string): Promise<void> {
  await using app = await openInstalled();
  await pressAsOwner(app, options, name, target);
}

async function rescope(methodId: string, { json, ...lists }: JsonOption & Lists): Promise<void> {
  if (Object.keys(lists).length === 0)
    throw new KnackError("usage", "Give --channels, --user-groups, --intercom-teams or --owners.");
  const named = [...(lists.channels ?? []), ...(lists.userGroups ?? [])].find(
    (id) => !isSlackId(id) && id !== INTERCOM,
  );
  if (named) throw new KnackError("usage", `"${named}" is not a Slack id. Give ids such as C024BE91L, not names.`);
  await using app = await openInstalled();
  const method = await requireMethod(app.knack.store, methodId);
  const { tools: _tools, ...access } = { ...method.profile.scope, ...lists };
  await pressAsOwner(app, { json }, "rescope", JSON.stringify({ methodId, access, seen: accessHash(method) }));
}

export function addGovernCommands(methods: Command): void {
  for (const [name, target, description] of [
    ["widen", "id", "open a taught method to the whole team; its private cases stay private"],
    ["retire", "id", "stop using a method; nothing is deleted"],
    ["lift-click", "id", "let a method make its taught writes without a teammate's click"],
    ["require-click", "id", "have each of a method's writes, notes aside, wait for a click"],
    ["reinstate", "id", "use a retired method again"],
    ["retire-check", "check", "stop a check from binding"],
    ["restore-check", "check", "bring a suspended or retired check back"],
    ["restore-scope", "entry", "reverse the change of scope that an entry in the history tells of"],
  ] as const) {
    printing(methods, `${name} <${target}>`, description).action((id: string, options: JsonOption) =>
      press(options, name, id),
    );
  }
  printing(methods, "merge <id> <into>", "retire a method, and hand its requests and cases to another").action(
    (id: string, into: string, options: JsonOption) => press(options, "merge", `${id}:${into}`),
  );
  printing(methods, "scope <id>", 'change who may use a method; "" lifts a limit')
    .option("--channels <ids>", "Slack channel ids, with commas between them", splitList)
    .option("--user-groups <ids>", "Slack user group ids", splitList)
    .option("--intercom-teams <ids>", "Intercom team ids", splitList)
    .option("--owners <people>", "Slack user ids or e-mail addresses", splitList)
    .action(rescope);
}
