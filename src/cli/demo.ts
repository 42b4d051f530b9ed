import { type Command, Option } from "commander";
import type { Demo } from "../demo/stage.ts";
import { type JsonOption, print, printing, readSettings, warn } from "./command.ts";
import { untilStopped } from "./operate.ts";

interface Options extends JsonOption {
  selfReview?: boolean;
  live?: boolean;
  record?: string;
  web?: boolean;
  played?: boolean;
}

async function keepOpen(demo: Demo, options: Options): Promise<void> {
  const stopping = untilStopped();
  const { serveWebDemo } = await import("../demo/web/index.ts");
  await using web = await serveWebDemo(demo, { isPlayed: options.played });
  print(options, { url: web.url }, `\nOpen ${web.url} to ask, correct and watch the gate. Ctrl-C stops it.`);
  await stopping;
}

async function run(options: Options): Promise<void> {
  const [{ requireLiveModel, startDemo }, { playStory }, { createTranscript }] = await Promise.all([
    import("../demo/stage.ts"),
    import("../demo/story.ts"),
    import("../demo/transcript.ts"),
  ]);
  const isSelfReview = options.selfReview ?? false;
  // The settings are read only for --live, so that nothing else in them can reach a real service.
  const live = options.live ? requireLiveModel(readSettings()) : undefined;
  await using demo = await startDemo({ isSelfReview, live, recordFrom: options.record });
  const transcript = createTranscript(demo.standIns.slack, (text) => options.json || console.log(text));
  transcript.narrate(demo.preface);
  if (options.web && !options.played) return await keepOpen(demo, options);
  const outcome = await playStory({ ...demo, transcript }, { isSelfReview });
  if (options.web) return await keepOpen(demo, options);

  const isKept = outcome.lesson.edit === "rejected";
  const unrecorded = options.record ? 0 : (demo.recorded?.counts.misses ?? 0);
  print(options, { ...outcome, replies: live ? "live" : "recorded", unrecorded }, "");
  if (unrecorded > 0) warn("A request had no recorded reply, so a prompt has changed. Record again with --record.");
  else if (!outcome.isLearned) warn("No revision of the answer passed the gate this time.");
  else if (!isKept) warn("The lesson in words did not become a rule that stopped the edit this time.");
  if (unrecorded > 0 || !outcome.isLearned || !isKept) process.exitCode = 1;
}

export function addDemoCommand(program: Command): void {
  printing(program, "demo", "play the story on stand-ins, with no keys")
    .option("--self-review", "let Knack's own review catch the mistake, with no teammate's reply")
    .option("--web", "keep the workspace running, with a chat pane and the console, to play the story yourself")
    .addOption(new Option("--played", "with --web, play the story first").implies({ web: true }))
    .option("--live", "use the model in the settings")
    .addOption(
      new Option("--record <url>", "record the replies that are missing from this compatible server").conflicts("live"),
    )
    .action(run);
}
