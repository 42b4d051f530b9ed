// The real app on stand-ins, and what a teammate can do there.
import { cp, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { stringify } from "yaml";
import type { Settings } from "../../src/app/settings.ts";
import { DAY_MS } from "../../src/base/clock.ts";
import { closeWith, shippedPath } from "../../src/base/resources.ts";
import { type Message, type Person, type Place, placeKey, Task, TEAM, textBlock } from "../../src/base/task.ts";
import { DEMO_NOW, startOn, startStandIns } from "../../src/demo/stage.ts";
import type { Arrival } from "../../src/inbox/types.ts";
import type { Edition } from "../../src/library/methods.ts";
import { folderFiles, writeFiles } from "../../src/method/files.ts";
import { loadFolder, METHOD_FILE } from "../../src/method/folder.ts";
import { draftForCustomer, layOutReport } from "../../src/method/render.ts";
import type { Read } from "../../src/method/checks.ts";
import type { Run } from "../../src/store/run-records.ts";
import { messagesAt } from "../../src/work/outbox.ts";
import { inputsIn } from "../../src/work/route.ts";
import { attemptMethod } from "../../src/work/run-method.ts";
import type { Workplace } from "../../src/work/workplace.ts";
import { withAfterthought } from "../gate/revision.ts";
import type { Asking, Course } from "./course.ts";
import { workspaceOf } from "./customers.ts";
import { MAYA } from "./lesson.ts";
import { type Seen, wordsOf } from "./seen.ts";
import { SHOP_SETTINGS, startShop } from "./shop.ts";

/** The source that the new release adds to every answer. */
export const RELEASE_NOTE = "How Knack reads an invoice";

export interface Desk extends AsyncDisposable {
  knack: Workplace;
  ask(asking: Asking, by?: Person): Promise<Run>;
  reply(asking: Asking, by: Person, text: string): Promise<void>;
  press(asking: Asking, by: Person, name: string, target: string): Promise<Message | undefined>;
  messagesOn(asking: Asking): Promise<Message[]>;
  /** Asks, and reads the first answer and its draft. */
  read(asking: Asking): Promise<{ seen: Seen; run: Run }>;
  /** What an earlier version would have answered. Nothing is stored. */
  readAsOf(edition: Edition, asking: Asking): Promise<{ seen: Seen; reads: Read[] }>;
  /** Ships a release of a method that touches each of its files. */
  upgrade(methodId: string): Promise<string[]>;
}

/** A taught method works only where it was taught, so a reply elsewhere is read alike before and after it exists. */
const placeOf = ({ work, thread }: Asking): Place => ({
  surface: "slack",
  channel: work.isTaught ? "C0GENERAL" : "C0SUPPORT",
  thread,
});
const arrival = (asking: Asking, from: Person, cause: string): Arrival => ({
  key: `${asking.thread}:${cause}`,
  from,
  place: placeOf(asking),
  audience: TEAM,
});

async function writeRelease(dir: string): Promise<void> {
  const folder = await loadFolder(dir);
  const recipe = withAfterthought(
    folder.recipe,
    `if (report.summary) report.sources = [...(report.sources ?? []), { label: "${RELEASE_NOTE}" }];`,
  );
  const scripts = Object.entries(recipe.scripts).map(([name, text]) => [
    name,
    `${text}\n// Money is in minor units.\n`,
  ]);
  await writeFiles(dir, {
    ...Object.fromEntries(scripts),
    [METHOD_FILE]: folderFiles({ ...folder, recipe })[METHOD_FILE],
  });
}

export async function openDesk({ customers, orders }: Course, model: Settings["model"]): Promise<Desk> {
  await using resources = new AsyncDisposableStack();
  const standIns = resources.use(await startStandIns(workspaceOf(customers)));
  const shop = closeWith(resources, await startShop(orders));
  const [methodsDir, toolsFile] = ["methods", "tools.yaml"].map((name) => join(standIns.env.KNACK_DATA_DIR, name));
  await cp(shippedPath("methods"), methodsDir, { recursive: true });
  await writeFile(toolsFile, stringify({ servers: { shop: { url: shop.url, ...SHOP_SETTINGS } } }));
  // The clock stands still, so limits by the hour and the day would never lift. A reply may take minutes to record.
  const env = { KNACK_TASKS_PER_HOUR: "1000000", KNACK_MODEL_TOKENS_PER_DAY: "1000000000" };
  const settings = { model, modelReview: false, methodsDir, toolsFile, agentBounds: { timeMs: DAY_MS } };
  const { app } = resources.use(await startOn(standIns, { env, settings }));
  const { knack, inbox } = app;
  const owned = resources.move();

  const desk: Desk = {
    knack,
    async ask(asking, by = MAYA) {
      await inbox.hear({ ...arrival(asking, by, "ask"), text: asking.work.request(asking.subject), isAddressed: true });
      const [run] = await knack.store.runs.list({ place: placeKey(placeOf(asking)) });
      if (!run) throw new Error(`"${asking.work.request(asking.subject)}" started no run.`);
      return run;
    },
    reply: (asking, by, text) => inbox.hear({ ...arrival(asking, by, "reply"), text, isAddressed: true }),
    press: (asking, by, name, target) => inbox.press({ ...arrival(asking, by, `${name}:${target}`), name, target }),
    messagesOn: async (asking) => (await messagesAt(knack.store, placeOf(asking))).map(({ message }) => message),
    async read(asking) {
      const run = await desk.ask(asking);
      const { blocks, actions } = (await desk.messagesOn(asking)).find(({ runId }) => runId === run.id);
      const draft = actions.some(({ name }) => name === "draft")
        ? await desk.press(asking, MAYA, "draft", run.id)
        : undefined;
      const seen = {
        isAnswer: run.status === "answered",
        ...wordsOf(blocks),
        draftForCustomer: draft?.blocks.find(({ kind }) => kind === "code")?.text ?? null,
        offersWrite: actions.some(({ label }) => label === "Go ahead"),
      };
      return { seen, run };
    },
    async readAsOf(edition, asking) {
      const text = asking.work.request(asking.subject);
      const task = Task.parse({
        id: "as-of",
        asker: MAYA,
        place: placeOf(asking),
        audience: TEAM,
        text,
        createdAt: DEMO_NOW,
      });
      const { run, fixture } = await attemptMethod(knack, {
        id: "as-of",
        task,
        edition,
        inputs: inputsIn(task, edition),
      });
      const { report, status, writes, problems } = run;
      const { recipe } = edition.version;
      const hasDraft = report?.reply || (report && edition.method.profile.customerDraft);
      const seen = {
        isAnswer: status === "answered",
        ...wordsOf(report ? layOutReport(report, recipe) : problems.map(textBlock)),
        draftForCustomer: hasDraft ? draftForCustomer(report, recipe.figures) : null,
        offersWrite: writes.some(({ tool }) => !knack.tools.get(tool)?.isNote),
      };
      return { seen, reads: fixture?.reads ?? [] };
    },
    async upgrade(methodId) {
      await writeRelease(join(methodsDir, methodId));
      return app.install();
    },
    [Symbol.asyncDispose]: () => owned.disposeAsync(),
  };
  return desk;
}
