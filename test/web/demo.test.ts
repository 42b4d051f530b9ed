import { spawn } from "node:child_process";
import { once } from "node:events";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { temporaryFolder } from "../../src/base/resources.ts";
import { startDemo } from "../../src/demo/stage.ts";
import { playStory } from "../../src/demo/story.ts";
import { createTranscript } from "../../src/demo/transcript.ts";
import { serveWebDemo } from "../../src/demo/web/index.ts";
import { CUSTOMERS, THINGS_TO_TRY } from "../../src/demo/web/suggestions.ts";
import { REWORDS, SENTENCE, startScriptedDemo } from "./story-model.ts";
import { browserAt } from "./support.ts";

describe("on replies that the terminal's story was given", () => {
  const resources = new AsyncDisposableStack();
  const lines = [];
  let outcome;
  let browser;

  beforeAll(async () => {
    await using scripted = await startScriptedDemo(await temporaryFolder(resources, "knack-replies-"), REWORDS);
    const transcript = createTranscript(scripted.standIns.slack, (text) => lines.push(text));
    outcome = await playStory({ ...scripted, transcript }, { isSelfReview: false });
    const demo = resources.use(await startDemo({ isSelfReview: false, recordings: scripted.recordings }));
    browser = browserAt(resources.use(await serveWebDemo(demo)).url);
  });
  afterAll(() => resources.disposeAsync());

  /** As a browser does, it follows the page while that says that Knack is working. */
  async function press(label, typed) {
    await browser.press(label, typed);
    for (let next; (next = /http-equiv="refresh" content="1; url=([^"]*)"/.exec(browser.page.markup));) {
      await new Promise((resolve) => setTimeout(resolve, 500));
      await browser.get(next[1].replaceAll("&amp;", "&"));
    }
    return browser.page.text;
  }
  const reply = (text) => press((form) => form.fields.thread && form.action.endsWith("/say"), { text });

  it("ends the story with a rule that fails, passes and stops an edit, also where the teacher has to approve", () => {
    expect(outcome.lesson).toEqual({ rule: SENTENCE, before: "fail", after: "pass", edit: "rejected" });
    expect(lines.join("\n")).toMatch(/Sam reads the answers side by side.*FAIL +pass +rule.*pass +FAIL +rule/s);
  });

  it("plays the story to its end on the web, whatever the visitor does between its steps", async () => {
    const first = await browser.get("/demo");
    expect(first.text).toMatch(/Knack answers your team's questions.*The customers.*Acme Inc/);
    const { action, fields } = first.forms.find(({ text }) => text.includes("1. Ask"));
    const [, second] = await Promise.all([browser.send(action, { fields }), browser.send(action, { fields })]);
    expect(second.text.match(/Acme is asking/g)).toHaveLength(1);
    expect(second.text).not.toContain("Sam That's not right");

    expect(await press("Draft for customer")).not.toContain("left the script");
    expect(await reply("thanks!")).toContain("Knack read that and kept quiet");
    await reply("remember that Acme pays by wire");
    await press("Undo");
    await press("Correct this");
    expect(await press("Cancel", { "field:Seats": "lots" })).toContain('"lots" is not one number');
    expect(await press("Cancel", { "field:Seats": "360", "field:Proration": "120" })).toContain("left the script");

    expect(await press("2. That answer is wrong")).toMatch(/played again.*Corrected answer.*\+\$240\.00/);
    expect(browser.page.text).toMatch(/The gate.*Its checks.*Fail seats: expected \+\$240\.00.*Pass/);
    await press("3. See the lesson reused");
    await press("4. Teach it");
    expect(await press("5. Try to lose")).toMatch(/became a rule.*Fail.*Pass.*verdict: rejected.*whole story/);
    expect(browser.page.text).not.toContain("no recorded reply");

    expect(browser.page.markup).not.toMatch(/href="https:/);
    const [, invoice] = /href="(\/record[^"]*M11)"/.exec(browser.page.markup);
    expect((await browser.get(invoice)).text).toMatch(/QA81KT-0011.*Amount due \$1,680\.00/);
  });

  it("answers each thing to try with a shipped method, and between them uses every one", async () => {
    for (const text of THINGS_TO_TRY) {
      await browser.get("/demo");
      await press(text);
    }
    const runs = (await browser.get("/try/runs?standing=answered")).markup;
    const idsIn = (markup) => Array.from(markup.matchAll(/href="\/try\/methods\/([\w-]+)/g), ([, id]) => id);
    expect(idsIn(runs)).toHaveLength(THINGS_TO_TRY.length);
    expect(new Set(idsIn(runs))).toEqual(new Set(idsIn((await browser.get("/try/methods")).markup)));

    await browser.get("/chat");
    expect(await press("Send", { text: "<b>Write a poem</b>" })).toContain("No model is set here");
    expect(browser.page.markup).toContain("&lt;b&gt;Write a poem");
    for (const name of Object.keys(CUSTOMERS))
      expect(await press("Send", { text: `Give me a brief on ${name}` })).not.toContain("could not find");
  });

  it("keeps the page of the Home tab that a click leads to", async () => {
    await browser.get("/try/chat");
    await press("Olive");
    expect(await press("Home tab")).not.toContain("came with the method");
    expect(await press("Checks")).toContain("came with the method");
  });

  it("starts over", async () => {
    expect(await press("Start over")).toContain("1. Ask, as Maya");
    expect((await browser.get("/runs")).text).toContain("There are no runs yet");
    expect((await browser.get("/try/runs")).text).toContain("There are no runs yet");
  });
});

it("keeps running from the command line until it is stopped", async () => {
  const child = spawn(process.execPath, ["src/cli/main.ts", "demo", "--web"], { stdio: ["ignore", "pipe", "inherit"] });
  onTestFinished(() => child.kill());
  let printed = "";
  for await (const chunk of child.stdout.iterator({ destroyOnReturn: false })) {
    printed += chunk;
    if (printed.includes("Ctrl-C")) break;
  }
  const [url] = /http:\S+/.exec(printed);
  expect((await browserAt(url).get(url)).text).toContain("1. Ask, as Maya");
  child.kill("SIGINT");
  expect(await once(child, "exit")).toEqual([0, null]);
});
