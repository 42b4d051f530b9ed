// The terminal is one more way in: these commands go through the same inbox as Slack and Intercom.
import { randomUUID } from "node:crypto";
import type { Command } from "commander";
import type { App } from "../app/app.ts";
import { KnackError } from "../base/errors.ts";
import { isSlackId, type Message, notice, type Place, placeKey, TEAM } from "../base/task.ts";
import { splitList } from "../base/text.ts";
import type { Arrival } from "../inbox/types.ts";
import { resumeDelayed } from "../learn/delay.ts";
import { labelOf, loadEdition, requireMethod } from "../library/methods.ts";
import { INTERCOM, OPERATOR, OPERATOR_AS_OWNER } from "../library/scope.ts";
import { accessHash } from "../manage/scope.ts";
import type { Store } from "../store/store.ts";
import { messagesAt } from "../work/outbox.ts";
import { runAsJson } from "../work/standing.ts";
import { describeMessages, type JsonOption, openInstalled, print, printing } from "./command.ts";

interface Exchange extends JsonOption {
  isOwner?: boolean;
  /** The run that the command is about. */
  runId?: string | undefined;
  /** What owners learn by DM, for the operator, who gets none. It is asked for once the work is done. */
  outcome?: (() => Promise<Message>) | undefined;
}

async function heldAmong(store: Store, messages: Message[]): Promise<string | undefined> {
  const id = messages.flatMap(({ actions }) => actions).find(({ name }) => name === "withdraw")?.target;
  return id && (await store.observations.get(id))?.state === "held" ? id : undefined;
}

async function outcomeOfApprovals(store: Store, target: string): Promise<Message> {
  const outcomes = await Promise.all(target.split(":").map((id) => outcomeOfApproval(store, id)));
  const all = notice(outcomes.flatMap(({ blocks }) => blocks));
  return outcomes.some(({ kind }) => kind === "failure") ? { ...all, kind: "failure" } : all;
}

async function outcomeOfApproval(store: Store, verdictId: string): Promise<Message> {
  const { state, candidate, reasons } = await store.verdicts.require(verdictId);
  if (state === "approved")
    return notice(`Promoted: ${labelOf(await loadEdition(store, candidate.methodId))} is the default.`);
  return { ...notice(["Not promoted.", ...(state === "stale" ? reasons : [])].join(" ")), kind: "failure" };
}

/** Does one thing as the operator, prints what Knack says as it says it, and waits for the learning that it starts. */
async function exchange(
  app: App,
  options: Exchange,
  act: (arrival: Arrival) => Promise<Message | undefined | void>,
): Promise<void> {
  const { store } = app.knack;
  const key = randomUUID();
  const about = options.runId ? await store.runs.get(options.runId) : undefined;
  const place: Place =
    about?.place.surface === "terminal" ? about.place : { surface: "terminal", channel: "terminal", thread: key };
  const places = [place, ...(about && about.place !== place ? [about.place] : [])];
  const seen = new Set<string>();
  const takeNew = async (): Promise<Message[]> => {
    const fresh = (await Promise.all(places.map((at) => messagesAt(store, at))))
      .flat()
      .filter(({ marker }) => !seen.has(marker));
    for (const { marker } of fresh) seen.add(marker);
    return fresh.map(({ message }) => message);
  };
  const messages: Message[] = [];
  const show = (fresh: Message[]): void => {
    if (!options.json && fresh.length > 0)
      print({}, null, `${messages.length > 0 ? "\n" : ""}${describeMessages(fresh)}`);
    messages.push(...fresh);
  };

  await takeNew();
  const reply = await act({
    key,
    from: options.isOwner ? OPERATOR_AS_OWNER : OPERATOR,
    place,
    audience: about?.audience ?? TEAM,
  });
  show([...(reply ? [reply] : []), ...(await takeNew())]);
  await resumeDelayed(app.knack);
  await store.queue.start({ withSchedules: false });
  await store.queue.idle();
  show(await takeNew());
  if (options.outcome && reply?.kind !== "failure") show([await options.outcome()]);

  const [run] = await store.runs.list({ place: placeKey(about?.place ?? place) }, { limit: 1, newestFirst: true });
  const trace = run && (await store.traces.get(run.id));
  const calls =
    trace?.entries.filter(({ kind }) => kind === "tool").map(({ name, args }) => ({ tool: name, args })) ?? [];
  const said = messages.map((message) => ({ kind: message.kind, text: describeMessages([message]) }));
  if (options.json) print(options, { ...(run && (await runAsJson(store, run))), calls, messages: said }, "");
  else if (run?.status === "asked") print({}, null, `\nAnswer with: knack correct ${run.id} "…"`);
  const held = about && !options.json ? await heldAmong(store, messages) : undefined;
  if (held) print({}, null, `\nAs an owner, decide with: knack approve ${held}, or knack decline ${held}`);
  const isUnanswered = run !== undefined && run.id !== about?.id && run.status !== "answered";
  if (isUnanswered || messages.some(({ kind }) => kind === "failure" || kind === "question")) process.exitCode = 1;
}

function wordsOf(words: string[]): string {
  const text = words.join(" ").trim();
  if (!text) throw new KnackError("usage", "The text is empty.");
  return text;
}

/** `subject` is the run or lesson in whose thread the outcome is told. */
export async function pressAsOwner(
  app: App,
  options: JsonOption,
  name: string,
  target: string,
  subject: string = target,
): Promise<void> {
  const runId = subject.startsWith("obs_") ? (await app.knack.store.observations.get(subject))?.runId : subject;
  const outcome = name === "approve" ? () => outcomeOfApprovals(app.knack.store, target) : undefined;
  await exchange(app, { ...options, runId, outcome, isOwner: true }, (arrival) =>
    app.inbox.press({ ...arrival, name, target }),
  );
}

function addButton(program: Command, usage: string, description: string, nameFor: (target: string) => string): void {
  printing(program, usage, description).action((id: string, options: JsonOption) => press(options, nameFor(id), id));
}

export function addTalkCommands(program: Command): void {
  printing(program, "ask <text...>", "give Knack a task")
    .option("--dry-run", "plan writes without sending them, and learn nothing")
    .action(async (words: string[], options: JsonOption & { dryRun?: boolean }) => {
      const text = wordsOf(words);
      await using app = await openInstalled();
      await exchange(app, options, (arrival) =>
        app.inbox.hear({ ...arrival, text, isAddressed: true, isDryRun: options.dryRun ?? false }),
      );
    });

  printing(
    program,
    "correct <run> <text...>",
    'correct a run or answer its question; "seats=240 proration=120" needs no model',
  )
    .option("--approve", "as an owner: the correction binds even if it is contradicted")
    .action(async (runId: string, words: string[], options: JsonOption & { approve?: boolean }) => {
      const text = wordsOf(words);
      await using app = await openInstalled();
      await exchange(app, { ...options, runId, isOwner: options.approve ?? false }, (arrival) =>
        app.inbox.hear({ ...arrival, text, isAddressed: true, aboutRun: runId }),
      );
    });

  addButton(program, "confirm <run>", "say that an answer looks right, which makes it a check", () => "confirm");
  addButton(program, "write <run>", "send an answer's note, or its other waiting writes", () => "write");
  addButton(program, "draft <run>", "print an answer's figures as text for the customer", () => "draft");
  addButton(program, "approve <id>", "approve a waiting change (vrd_…) or a held correction (obs_…)", (id) =>
    id.startsWith("obs_") ? "agree" : "approve",
  );
  addButton(program, "decline <id>", "decline a waiting change or a held correction", (id) =>
    id.startsWith("obs_") ? "dismiss" : "decline",
  );
}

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
