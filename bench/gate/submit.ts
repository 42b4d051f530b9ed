import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import { type App, openApp } from "../../src/app/app.ts";
import { Person } from "../../src/base/task.ts";
import { DEMO_NOW, type StandIns } from "../../src/demo/stage.ts";
import { installMethods, proposeFolder } from "../../src/manage/folders.ts";
import { folderFiles, writeFiles } from "../../src/method/files.ts";
import type { MethodFolder } from "../../src/method/folder.ts";
import { recipeProblems } from "../../src/method/recipe.ts";
import type { Sandbox } from "../../src/sandbox/types.ts";
import { loadSettings } from "../../src/app/settings.ts";
import type { Verdict } from "../../src/store/library-records.ts";
import { SHOP_TOOLS } from "./bad-guards.ts";
import type { Revision } from "./revision.ts";

const TEAMMATE = Person.parse({ id: "U0SAM", name: "Sam Ortiz" });

export async function openEmpty({ env }: StandIns): Promise<App> {
  const dataDir = await mkdtemp(join(env.KNACK_DATA_DIR, "workspace-"));
  return openApp({ ...loadSettings(env), dataDir }, { clock: () => new Date(DEMO_NOW), tools: SHOP_TOOLS });
}

export interface Desk extends AsyncDisposable {
  /** As the edit of a teammate who owns nothing, against the method as it ships. */
  submit(revision: Revision): Promise<Verdict>;
  /** Installs the method, which `submit` would otherwise do first. */
  ready(): Promise<unknown>;
}

export async function openDesk(standIns: StandIns, folder: MethodFolder, sandbox: Sandbox): Promise<Desk> {
  const dir = await mkdtemp(join(standIns.env.KNACK_DATA_DIR, "method-"));
  await writeFiles(dir, folderFiles(folder));
  let app: App | undefined;

  async function close(): Promise<void> {
    await app?.[Symbol.asyncDispose]();
    app = undefined;
  }

  async function open(): Promise<App> {
    app = await openEmpty(standIns);
    const [problem] = await installMethods({ ...app.knack, sandbox }, dir);
    if (problem) throw new Error(problem);
    return app;
  }

  return {
    async submit({ description, change }) {
      const { knack } = app ?? (await open());
      const edited = { ...folder, ...change };
      const [problem] = recipeProblems(edited.recipe, knack.tools);
      if (problem) throw new Error(`"${description}" would not load: ${problem.message}`);
      const verdict = await proposeFolder({ ...knack, sandbox }, edited, TEAMMATE, description);
      if (verdict.state === "promoted") await close();
      return verdict;
    },
    ready: async () => app ?? open(),
    [Symbol.asyncDispose]: close,
  };
}
