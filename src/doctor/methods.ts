import { join } from "node:path";
import { messageOf } from "../base/errors.ts";
import type { Json } from "../base/json.ts";
import { shippedPath } from "../base/resources.ts";
import { plural } from "../base/text.ts";
import { foldersIn } from "../manage/folders.ts";
import { loadFolder, type MethodFolder } from "../method/folder.ts";
import { toolsOf } from "../method/recipe.ts";
import type { Tool } from "../method/tool.ts";
import { scriptProblems } from "../sandbox/loading.ts";
import type { Sandbox } from "../sandbox/types.ts";
import { connectServices } from "../app/services.ts";
import type { Settings } from "../app/settings.ts";
import { failed, failure, type Finding, ok, warning } from "./finding.ts";

const KEYS = { slack: "SLACK_BOT_TOKEN", intercom: "INTERCOM_ACCESS_TOKEN", stripe: "STRIPE_API_KEY" } as const;
const MEND_TOOLS_FILE = "Correct the file in KNACK_TOOLS_FILE, or start the server that it names.";

/** Stands in for the store, so that a server that is down is not excused by the tools that it once listed. */
const NO_MARKS = {
  get: async (): Promise<Json | undefined> => undefined,
  put: async (): Promise<void> => {},
  add: async (): Promise<boolean> => false,
};

export interface ExaminedTools {
  tools: Tool[];
  findings: Finding[];
}

async function examineToolsFile(file: string | undefined): Promise<ExaminedTools> {
  if (!file) return { tools: [], findings: [] };
  const { openMcpServers } = await import("../tools/mcp/index.ts");
  try {
    const { tools, problems, close } = await openMcpServers(file, NO_MARKS, process.env);
    await close();
    const failures = problems.map((problem) => failed(problem, MEND_TOOLS_FILE));
    return { tools, findings: failures.length > 0 ? failures : [ok(`${file} adds ${plural(tools.length, "tool")}.`)] };
  } catch (error) {
    return { tools: [], findings: [failure(error, MEND_TOOLS_FILE)] };
  }
}

/** Every tool that `serve` would have. */
export async function examineTools(settings: Settings): Promise<ExaminedTools> {
  const { tools, findings } = await examineToolsFile(settings.toolsFile);
  return { tools: [...connectServices(settings).tools, ...tools], findings };
}

function unsetKeys({ recipe }: MethodFolder, settings: Settings): string[] {
  const services = new Set(toolsOf(recipe).map((tool) => tool.split(".")[0]));
  const unset = (Object.keys(KEYS) as (keyof typeof KEYS)[]).filter((name) => services.has(name) && !settings[name]);
  const lacksModel = !settings.model && recipe.steps.some((step) => "prompt" in step);
  return [...unset.map((name) => KEYS[name]), ...(lacksModel ? ["OPENAI_API_KEY"] : [])];
}

/** Without a sandbox, which has its own finding, the scripts are not loaded. */
export async function examineMethods(
  settings: Settings,
  examined: ExaminedTools,
  sandbox: Sandbox | undefined,
): Promise<Finding[]> {
  const dir = settings.methodsDir ?? shippedPath("methods");
  const findings = [...examined.findings];
  const tools = new Map(examined.tools.map((tool) => [tool.name, tool]));
  const chooseFolder = "Set KNACK_METHODS_DIR to a folder of method folders, or unset it to use the shipped ones.";
  let folders: string[];
  try {
    folders = await foldersIn(dir);
  } catch (error) {
    return [...findings, failure(error, chooseFolder)];
  }
  if (folders.length === 0) return [...findings, failed(`There are no methods in ${dir}.`, chooseFolder)];

  const homes = new Map<string, string>();
  for (const folder of folders) {
    const mend = `Mend it, and run: knack check ${folder}`;
    try {
      const method = await loadFolder(folder, tools);
      const { id } = method.profile;
      const problems = sandbox ? await scriptProblems(sandbox, method) : [];
      const unset = unsetKeys(method, settings);
      if (homes.has(id)) findings.push(failed(`${homes.get(id)} and ${folder} are both "${id}".`, "Change one id."));
      else if (problems.length > 0)
        findings.push(failed(problems.map((text) => join(folder, "/") + text).join("\n"), mend));
      else if (unset.length > 0)
        findings.push(warning(`${id} uses what is not set up.`, `Set ${unset.join(" and ")}.`));
      else findings.push(ok(`${id} loads, with ${plural(method.checks.length, "check")}.`));
      homes.set(id, folder);
    } catch (error) {
      findings.push(failed(messageOf(error), mend));
    }
  }
  return findings;
}
