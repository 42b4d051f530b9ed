import { chromium } from "playwright-core";
import { ensureChromium } from "scripts/chromium.mjs";
import { afterAll, beforeAll, expect, it } from "vitest";
import { startDemo } from "../../src/demo/stage.ts";
import { serveWebDemo } from "../../src/demo/web/index.ts";
import { signInLink } from "../../src/inbox/passes.ts";
import { GOOD, MEMORISES_AMOUNT } from "../support/revisions.ts";
import { ACME, OLIVE, SAM, startTeam } from "../support/team.ts";

let browser;
beforeAll(async () => {
  browser = await chromium.launch({ executablePath: ensureChromium() });
});
afterAll(() => browser?.close());

/** A page that fails its test if the browser complains, as it does when the content security policy blocks something. */
async function newPage() {
  const page = await browser.newPage();
  const complaints = [];
  page.setDefaultTimeout(120_000);
  page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
  page.on("dialog", (dialog) => complaints.push(`a script ran: ${dialog.message()}`));
  return Object.assign(page, {
    async [Symbol.asyncDispose]() {
      await page.close();
      expect(complaints).toEqual([]);
    },
  });
}

const press = (page, name) => page.getByRole("button", { name }).last().click();
const follow = (page, name) => page.getByRole("link", { name }).first().click();
const sees = (page, text) => page.getByText(text).first().waitFor();
const idle = (page) => page.getByPlaceholder("Ask Knack something new").waitFor();

it("lets an owner follow a lesson from its run to its checks, and roll it back", async () => {
  await using team = await startTeam({ replies: { revise_method: [MEMORISES_AMOUNT, GOOD] } });
  const thread = await team.ask(`${ACME} <script>alert(1)</script>`);
  await thread.reply("seats=240 proration=120 discounts=120", SAM);
  await using page = await newPage();
  await page.goto(await signInLink(team.knack, await team.app.members.person(OLIVE)));
  await press(page, "Continue");

  await follow(page, "Explain an invoice change");
  await page.getByText("Changes to explain.js").click();
  const added = page.locator(".diff .added").first();
  expect(await added.evaluate((line) => getComputedStyle(line).backgroundColor)).not.toBe("rgba(0, 0, 0, 0)");
  await follow(page, "Checks before and after");
  await sees(page, "seats: expected +$240.00, got +$480.00");
  await follow(page, "See the run");
  await sees(page, "<script>alert(1)</script>");
  expect(await page.getByText("Wasted", { exact: true }).count()).toBe(3);

  await follow(page, "A newer answer");
  await sees(page, "This replaces");
  const bars = await Promise.all((await page.locator(".waterfall rect").all()).map((bar) => bar.boundingBox()));
  const [before, after] = [bars[0], bars.at(-1)];
  expect(before.width / after.width).toBeCloseTo(1200 / 1680, 2);
  for (const [index, bar] of bars.slice(1, -1).entries())
    expect(bar.x).toBeCloseTo(bars[index].x + bars[index].width, 0);

  await follow(page, "billing-support v3");
  await press(page, "Roll back to v2");
  await sees(page, "Olive undid billing-support v3");
  expect(await team.version()).toBe(2);

  await page.setViewportSize({ width: 375, height: 700 });
  const [verdict] = await team.knack.store.verdicts.list({ state: "rejected" });
  const paths = ["/", "/methods/billing-support", `/candidates/${verdict.id}`, "/runs", "/learning"];
  for (const path of [...paths, `/runs/${(await thread.run()).id}`]) {
    await page.goto(new URL(path, page.url()).href);
    expect(await page.evaluate(() => document.documentElement.scrollWidth), path).toBe(375);
  }
});

it("lets a newcomer play the story in the demo's chat", async () => {
  await using demo = await startDemo({ isSelfReview: false });
  await using web = await serveWebDemo(demo);
  await using page = await newPage();
  await page.goto(web.url);

  await press(page, "1. Ask");
  await idle(page);
  await sees(page, "4 new seats");
  await press(page, "Correct this");
  await page.getByLabel("Seats").fill("lots");
  await press(page, "Send");
  await page.getByRole("alert").waitFor();
  await press(page, "Cancel");

  await press(page, "2. That answer is wrong");
  await press(page, "3. See the lesson reused");
  await idle(page);
  expect(await page.locator(".thread").last().innerText()).toMatch(/\+\$300\.00[^]*−\$75\.00/);
  expect(await page.locator("#notes summary").count()).toBe(3);
  expect(demo.recorded.counts.misses).toBe(0);
  await follow(page, "A fix for billing-support");
  await sees(page, "seats: expected +$240.00, got +$480.00");
});
