import type { Command } from "commander";
import { KnackError } from "../base/errors.ts";
import { requireMethod } from "../library/methods.ts";
import { OPERATOR_AS_OWNER, visibilityOf } from "../library/scope.ts";
import {
  GIVE_LESSON,
  lessonFacts,
  lessonWords,
  NARROW_LESSON,
  rulebook,
  type RulebookEntry,
} from "../manage/rulebook.ts";
import { type JsonOption, openInstalled, print, printing } from "./command.ts";
import { pressAsOwner } from "./talk.ts";

function describeLesson(entry: RulebookEntry): string {
  const { id, sentence, example } = entry;
  const side = (name: string, lines: string[]): string => `${name}: ${lines.join(" ") || "nothing"}`;
  return [
    `${id}  ${lessonWords(entry)}`,
    ...(sentence ? [`Read as: ${sentence}`] : []),
    lessonFacts(entry),
    ...(example ? [`For ${example.name}`, side("  before", example.before), side("  after", example.after)] : []),
  ].join("\n    ");
}

function readDay(text: string): string {
  const day = new Date(`${text}T00:00:00Z`);
  if (Number.isNaN(day.getTime()) || !day.toISOString().startsWith(`${text}T`))
    throw new KnackError("usage", `"${text}" is not a day. Write it as 2026-11-30.`);
  return text;
}

async function list(methodId: string | undefined, options: JsonOption & { since?: string }): Promise<void> {
  await using app = await openInstalled();
  const { knack, members } = app;
  if (methodId !== undefined) await requireMethod(knack.store, methodId);
  const visibility = await visibilityOf(knack, members, OPERATOR_AS_OWNER);
  const entries = await rulebook(knack.store, visibility, { methodId, since: options.since });
  print(
    options,
    entries.map(({ actions: _actions, ...entry }) => entry),
    entries.map(describeLesson).join("\n\n") || "There are no lessons. Correct an answer to give one.",
  );
}

async function press(options: JsonOption, name: string, id: string, fields?: object): Promise<void> {
  await using app = await openInstalled();
  await pressAsOwner(app, options, name, fields ? JSON.stringify({ id, ...fields }) : id, id);
}

export function addLessonCommands(program: Command): void {
  const lessons = program.command("lessons").description("list the lessons; withdraw, narrow or pass on one");
  lessons
    .command("list [method]", { isDefault: true })
    .description("list each lesson with its teacher, state and check, newest first")
    .option("--json", "print JSON")
    .option("--since <day>", "only those taught or learned since this day, such as 2026-11-30", readDay)
    .action(list);
  printing(lessons, "withdraw <id>", "take a lesson out, and keep the later ones").action(
    (id: string, options: JsonOption) => press(options, "withdraw", id),
  );
  printing(lessons, "narrow <id> <where...>", 'limit where a lesson applies, such as "only for annual plans"').action(
    (id: string, words: string[], options: JsonOption) => press(options, NARROW_LESSON, id, { words: words.join(" ") }),
  );
  printing(lessons, "give <id> <method>", "give a lesson to another method, which takes it through its gate").action(
    (id: string, methodId: string, options: JsonOption) => press(options, GIVE_LESSON, id, { methodId }),
  );
}
