import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, it, onTestFinished } from "vitest";
import { startDemo } from "../../src/demo/stage.ts";
import { serveWebDemo } from "../../src/demo/web/index.ts";
import { browserAt } from "./support.ts";

it("answers, takes clicks and a correction through the chat pane, and says what needs a model", async () => {
  await using demo = await startDemo({ isSelfReview: false });
  await using web = await serveWebDemo(demo);
  const browser = browserAt(web.url);
  const press = async (label, typed, pane = "channel") => {
    await browser.press(label, typed);
    await demo.app.knack.store.queue.idle();
    return (await browser.get(`/chat?pane=${pane}`)).text;
  };
  await browser.get(web.url);

  expect(await press("1. Ask")).toMatch(/4 new seats.*A shortcut for billing-support.*Note 1, on Dana Whitfield/);
  expect(await press("How did you get that?")).toMatch(/Only you see this.*Search Stripe by the first word/);
  await press("Correct this");
  expect(await press("Cancel", { "field:Seats": "lots" })).toContain('"lots" is not one number');
  const corrected = await press("Cancel", { "field:Seats": "360", "field:Proration": "120" });
  expect(corrected).toMatch(/this needs a model.*These figures are Maya's/);

  await press("Send", { text: "<b>Write a poem</b>" });
  expect(browser.page.markup).toContain("&lt;b&gt;Write a poem");
  expect(browser.page.text).not.toContain("server answered");
  expect(await press("Olive")).not.toContain("Only you see this");
  await press("Home tab", {}, "home");
  expect(await press("Roll back to v1", {}, "home")).toContain("Olive undid billing-support v2");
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
