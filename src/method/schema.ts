import { z } from "zod";
import { CheckFile, type Files, METHOD_FILE, MethodFile } from "./folder.ts";

/** Hidden, so that it is no part of the method. */
const SCHEMA_FOLDER = ".schema";

function toSchema(format: z.ZodType, title: string, help: Record<string, string>): string {
  const schema = z.toJSONSchema(format, { io: "input", target: "draft-7", unrepresentable: "any" });
  const describe = (node: unknown, path: string[]): void => {
    if (typeof node !== "object" || node === null) return;
    const { properties = {}, ...rest } = node as { properties?: Record<string, object> };
    for (const [name, property] of Object.entries(properties)) {
      Object.assign(property, { description: help[[...path, name].join(".")] });
      describe(property, [...path, name]);
    }
    for (const inner of Object.values(rest)) describe(inner, path);
  };
  describe(schema, []);
  return `${JSON.stringify({ title, ...schema }, null, 2)}\n`;
}

/** The JSON Schemas that editors complete from. They cannot see what the loader checks beyond the shape. */
export function schemaFiles(): Files {
  return {
    "method.schema.json": toSchema(MethodFile, "A Knack method", METHOD_HELP),
    "check.schema.json": toSchema(CheckFile, "A check of a Knack method", CHECK_HELP),
  };
}

function schemaFor(path: string): string | undefined {
  if (path === METHOD_FILE) return `${SCHEMA_FOLDER}/method.schema.json`;
  return /^checks\/[^/]+\.yaml$/.test(path) ? `../${SCHEMA_FOLDER}/check.schema.json` : undefined;
}

/** A folder carries its own copy of the schemas, since it may live in any repository, on any machine. */
export function withSchemas(files: Files): Files {
  const referring = Object.entries(files).map(([path, text]) => {
    const schema = schemaFor(path);
    return [path, schema ? `# yaml-language-server: $schema=${schema}\n${text}` : text];
  });
  const schemas = Object.entries(schemaFiles()).map(([name, text]) => [`${SCHEMA_FOLDER}/${name}`, text]);
  return Object.fromEntries([...referring, ...schemas]);
}

// What an editor shows for each key. Kept apart from the zod schemas, some of which are also sent to models.

export const METHOD_HELP: Record<string, string> = {
  format: "The version of this format.",
  id: "The method's name in commands and answers. It never changes.",
  title: "The name that people see.",
  description: "What it answers, in a sentence. Routing reads it too.",
  routing: "Which requests come to this method.",
  "routing.examples": "Requests that it serves, as teammates write them.",
  "routing.declines": "Near misses that it must leave alone.",
  scope: "Who may use and teach it, who owns it, and what it may call.",
  "scope.channels": "Slack channel ids. With none, those in KNACK_CHANNELS, or else every channel.",
  "scope.userGroups": "Slack user group ids. With none, every full member.",
  "scope.intercomTeams": "Intercom team ids.",
  "scope.owners": "Slack user ids or e-mail addresses. With none, KNACK_OWNERS, or else the workspace's admins.",
  "scope.tools":
    "The tools that a learned revision may call, besides those of the steps. One more needs an owner's approval.",
  approval: "Whether every change waits for an owner.",
  customerDraft: 'Whether answers offer "Draft for customer".',
  inputs: "What is read from the request, by name. Mappings see each as inputs.NAME.",
  "inputs.description": "What the input is, for the model and for people.",
  "inputs.type":
    'candidates is a list of guesses, month is "2026-11", baseMonth is the month to compare with, day is "2026-11-30", and amount is { value, currency }. text and number need a model, or an answer to a question.',
  "inputs.from": "The kinds of candidate to look for.",
  "inputs.phrases":
    'How a text or a number is worded, so that it is read with no model: "{} more seats". {} stands for the value, and # for digits. A phrase with neither gives its own words. The first that fits counts.',
  "inputs.required": "Whether Knack asks for it when it is missing.",
  "inputs.question": "What Knack asks.",
  figures: "Each key that the report's figures may have, with the name that people see.",
  findings: "Each key that the report's findings may have. A finding is a conclusion that is no part of the total.",
  "findings.name": "The name that people see.",
  "findings.type":
    'yesNo is true or false, choice is one of choices, date is "2026-11-30", id is text, and amount is in minor units.',
  "findings.choices": "The values that a choice may have.",
  guidance: "Reaches this method's model calls, and no others.",
  steps: "Tool calls, scripts and prompts. Those that do not read each other run together, and writes come last.",
  "steps.id": "Later mappings see the result as steps.ID.",
  "steps.about": "What the step is for, for people.",
  "steps.args": 'JMESPath over inputs, task, steps and item. Write text as "\'text\'" and a number as "`5`".',
  "steps.when": "JMESPath. Unless it is true, the step is skipped and its result is null.",
  "steps.each": "JMESPath that gives a list. The step runs once for each item, and gives a list.",
  "steps.limit": "The most items that each may give, 10 by default. More fail the run.",
  "steps.confirms": "The input that this look-up confirms. Knack asks unless it finds exactly one match.",
  "steps.tool": "The tool to call.",
  "steps.script": "A .js file in this folder, whose default export gets args as one object.",
  "steps.prompt": "What the model is to do with args.",
  "steps.result": "The fields of the model's reply. None is a number, since no model does arithmetic.",
  report: "JMESPath that gives the Report, usually steps.ID of a script.",
  layout: "The sections to show first. The others follow in their usual order.",
  hide: "The sections that people are not shown.",
};

export const CHECK_HELP: Record<string, string> = {
  kind: "A case replays one fixture. An invariant holds on every run, live ones too. A rule is a lesson, checked on every answer that it applies to.",
  title: "What the check promises.",
  fixture: "The JSON file of records to replay, as a path from checks/.",
  script: "A .js file in checks/. It gets what assert sees, and returns a list of problems as sentences.",
  words: "The lesson in its teacher's own words.",
  teacher: "Who gave the lesson.",
  parts: "The parts of an answer that a revision may change in order to follow the rule.",
  guardsWrite: "Whether a live answer that breaks the rule has its writes held back.",
  statesAmount: "Whether the lesson names an amount of money. The rule is then never replayed with money multiplied.",
  unless: "The names of rules that are exceptions to this one. It does not apply where one of them does.",
  applies:
    "A .js file in checks/. It gets inputs, task, calls, answer and amounts, and returns whether the lesson is about them.",
  holds:
    "A .js file in checks/. It gets what applies gets, and returns true, false, or a list of problems as sentences.",
  expect: "What must be true of the run.",
  "expect.status": "How a case must end: answered, unless this says otherwise.",
  "expect.figures": "The sum for each figure key, in minor units.",
  "expect.noOtherFigures": "Whether every key that figures does not name must come to 0.",
  "expect.total": "The report's total, in minor units.",
  "expect.unexplained": "The report's remainder, in minor units.",
  "expect.findings": "The value for each finding key. null says that the report has no such finding.",
  "expect.calls": "Limits on the reads that the run makes.",
  "expect.calls.required": "Tools that must be called.",
  "expect.calls.forbidden": "Tools that must not be called.",
  "expect.calls.inOrder": "Tools whose first calls must come in this order.",
  "expect.calls.atMost": "The most calls in all.",
  "expect.writes": "Every write, in order.",
  "expect.writes.tool": "The tool that writes.",
  "expect.writes.args": "The arguments that name its target, as plain values.",
  "expect.assert": "Anything else that must be true.",
  "expect.assert.that": "JMESPath over inputs, task, report, calls, writes and sections.",
  "expect.assert.otherwise": "What to say when it is false.",
};
