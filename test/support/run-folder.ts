import { Task } from "../../src/base/task.ts";
import { TaskFacts } from "../../src/method/checks.ts";
import { loadFolder } from "../../src/method/folder.ts";
import { executeAndJudge, problemsOf } from "../../src/work/invariants.ts";
import { livePort } from "../../src/work/port.ts";

/** Reading the cases of a shipped method takes longer than a run. */
const loaded = new Map();

/** Runs a method folder once against real tools, with no store. Writes are planned and not sent. */
export async function runFolder(
  dir,
  { tools, sandbox, inputs, now = "2026-11-05T10:00:00.000Z", timeZone = "UTC", model },
) {
  const toolbox = new Map(tools.map((tool) => [tool.name, tool]));
  const key = [dir, ...toolbox.keys()].join();
  if (!loaded.has(key)) loaded.set(key, loadFolder(dir, toolbox));
  const { recipe, checks } = await loaded.get(key);
  const facts = TaskFacts.parse({ now, timeZone });
  const task = Task.parse({
    id: "task_test",
    asker: { id: "U0TEST", name: "Test" },
    place: { surface: "terminal", channel: "terminal", thread: null },
    audience: "team",
    text: "",
    createdAt: now,
  });
  const port = livePort({ tools: toolbox, model }, task);
  const invariants = checks.filter((check) => check.kind === "invariant");
  const judged = await executeAndJudge({ recipe, inputs, task: facts, port, sandbox, tools: toolbox }, invariants);
  const { report, calls, writes } = judged.evidence;
  const fixture = { inputs, task: facts, reads: calls };
  return {
    status: judged.status,
    report,
    calls,
    writes,
    question: judged.ending.question,
    problems: problemsOf(judged),
    fixture,
  };
}
