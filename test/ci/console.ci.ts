// With KNACK_SCREENSHOTS set to a folder, each page that is looked at is also saved there.
import { join } from "node:path";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { ensureChromium } from "../../scripts/chromium.mjs";
import { temporaryFolder } from "../../src/base/resources.ts";
import { STORY } from "../../src/demo/script.ts";
import { serveWebDemo } from "../../src/demo/web/index.ts";
import { THINGS_TO_TRY } from "../../src/demo/web/suggestions.ts";
import { ACME, HARBOR, MAYA, OLIVE, SAM, startTeam } from "../support/team.ts";
import { REWORDS, startScriptedDemo, storyReplies } from "../web/story-model.ts";
import { linkFor } from "../web/support.ts";

const QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"];
const resources = new AsyncDisposableStack();
let browser;
let web;

beforeAll(async () => {
  browser = resources.adopt(await chromium.launch({ executablePath: ensureChromium(), args: QUIET }), (own) =>
    own.close(),
  );
  const demo = resources.use(await startScriptedDemo(await temporaryFolder(resources, "knack-replies-")));
  web = resources.use(await serveWebDemo(demo));
});
afterAll(() => resources.disposeAsync());

/** A page that fails its test if the browser complains, as it does when the content security policy blocks something. */
async function newPage(width) {
  const page = await browser.newPage({ viewport: { width, height: 844 } });
  const complaints = [];
  page.setDefaultTimeout(60_000);
  page.on(
    "console",
    (message) => message.type() === "error" && !/401/.test(message.text()) && complaints.push(message.text()),
  );
  page.on("dialog", (dialog) => complaints.push(`a script ran: ${dialog.message()}`));
  return Object.assign(page, {
    async [Symbol.asyncDispose]() {
      await page.close();
      expect(complaints).toEqual([]);
    },
  });
}

const button = (page, name) => page.getByRole("button", { name }).last();
const press = (page, name) => button(page, name).click();
const follow = (page, name) => page.getByRole("link", { name }).first().click();
const sees = (page, text) => page.getByText(text).filter({ visible: true }).first().waitFor();

/** Nothing that is shown lies beyond the right edge, not even inside a box that scrolls. */
async function look(page, name, { fullPage = true } = {}) {
  await page.waitForLoadState();
  const { width } = page.viewportSize();
  const folder = process.env.KNACK_SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `${name}-${width}.png`), fullPage });
  const beyond = await page.evaluate(() =>
    [...document.querySelectorAll("body *")]
      .filter((element) => element.checkVisibility() && element.getBoundingClientRect().right > innerWidth + 1)
      .map((element) => element.outerHTML.slice(0, 120)),
  );
  expect.soft(beyond, name).toEqual([]);
}

async function expectInView(locator) {
  await locator.page().waitForLoadState();
  const isInView = (element) =>
    new Promise((resolve) =>
      new IntersectionObserver(([{ isIntersecting }]) => resolve(isIntersecting)).observe(element),
    );
  expect(await locator.evaluate(isInView)).toBe(true);
}

/** Reaches a control with the Tab key alone, and presses Enter. */
async function byKeyboard(page, name) {
  await page.waitForLoadState();
  for (let presses = 0; (await page.evaluate(() => document.activeElement.textContent.trim())) !== name; presses++) {
    expect(presses, `Tab presses to "${name}"`).toBeLessThan(80);
    await page.keyboard.press("Tab");
  }
  await page.keyboard.press("Enter");
}

describe.each([1280, 390])("at %i px", (width) => {
  it("lets an owner judge a waiting change, find an answer, read the rulebook and roll back", async () => {
    await using team = await startTeam({ replies: storyReplies(REWORDS) });
    await (await team.ask(`${ACME} <script>alert(1)</script>`)).reply(STORY.correction, SAM);
    await (await team.ask(HARBOR)).reply(`@Knack ${STORY.lesson}`, SAM);
    await using page = await newPage(width);
    const link = await linkFor(team, OLIVE);
    await page.goto(new URL("/?method=billing-support", link).href);
    await page.goto(link);
    await button(page, "Continue").dblclick();
    await page.waitForURL(/method=billing-support/);
    await look(page, "waiting");

    await byKeyboard(page, "See all that it changes");
    await sees(page, "1 of 2 replayed answers changes");
    expect(await page.locator("ins").allInnerTexts()).toEqual([" after credit, which is not a discount"]);
    await sees(page, "Harbor, 5 Nov 2026");
    await look(page, "candidate");
    await byKeyboard(page, "Approve");
    await sees(page, "checking it once more");
    await team.settle();
    await team.ask(HARBOR, { user: MAYA });

    await follow(page, "Rulebook");
    await sees(page, "Applied to 2 answers, and held on 2");
    await look(page, "rulebook");
    await press(page, "Narrow…");
    await look(page, "narrow", { fullPage: false });
    await page.keyboard.press("Escape");

    await follow(page, "Runs");
    await page.getByLabel("Customer").fill("acme");
    await page.keyboard.press("Enter");
    await page.waitForURL(/customer=acme/);
    await look(page, "runs");
    expect(await page.locator(".rows h3").allInnerTexts()).toEqual(["Acme Inc", "Acme Inc"]);
    await follow(page, "Acme Inc");
    await sees(page, "<script>alert(1)</script>");
    await look(page, "run");
    expect(await page.title()).toBe("Acme Inc: Explain an invoice change, 5 Nov 2026 · Knack");
    const bars = await Promise.all((await page.locator(".waterfall rect").all()).map((bar) => bar.boundingBox()));
    expect(bars[0].width / bars.at(-1).width).toBeCloseTo(1200 / 1680, 2);
    for (const [index, bar] of bars.slice(1, -1).entries())
      expect(bar.x).toBeCloseTo(bars[index].x + bars[index].width, 0);

    await follow(page, "billing-support v3");
    await sees(page, "Provisional:");
    await look(page, "method");
    await byKeyboard(page, "Retire…");
    await byKeyboard(page, "Cancel");
    await press(page, "Roll back to v3…");
    expect(await team.version()).toBe(4);
    await press(page, /^Roll back to v3$/);
    await sees(page, "Olive undid billing-support v4");
    await expectInView(page.locator("#v4"));
    expect(await team.version()).toBe(3);

    await follow(page, "Learning");
    await sees(page, "Look-ups a task");
    await look(page, "learning");
  });

  it("lets a newcomer play the story, try the shipped methods and start over", async () => {
    await using page = await newPage(width);
    const step = async (name) => {
      await press(page, name);
      await button(page, name).waitFor({ state: "detached" });
      await page.getByPlaceholder("Or ask anything").waitFor();
    };
    await page.goto(web.url);
    await look(page, "demo-first");
    await button(page, "1. Ask").dblclick();
    await button(page, "2. That answer is wrong").waitFor();
    await look(page, "demo-asked", { fullPage: false });
    await page.evaluate(() => scrollTo(0, 0));
    expect((await page.locator(".sheet").boundingBox()).y).toBeLessThan(844 / 6);
    await expectInView(page.getByPlaceholder("Or ask anything"));

    await step("2. That answer is wrong");
    await step("3. See the lesson reused");
    await page.locator(".thread").first().getByRole("button", { name: "Draft for customer" }).last().click();
    await sees(page, "Only you see this");
    await expectInView(page.getByText("Only you see this"));
    await step("4. Teach it");
    await look(page, "demo-lesson", { fullPage: false });
    await step("5. Try to lose");
    await expectInView(page.locator("#edit").getByText("Fail", { exact: true }));
    await look(page, "demo-end");
    await follow(page, "Invoice QA81KT-0011");
    await sees(page, "stand-in for Stripe");
    await look(page, "demo-record");

    await follow(page, "Try anything");
    await press(page, THINGS_TO_TRY[1]);
    await button(page, "How did you get that?").waitFor();
    await look(page, "demo-try", { fullPage: false });
    await follow(page, "Methods");
    await sees(page, "A method is how");
    await look(page, "methods");
    await follow(page, "Explain an invoice change");
    await sees(page, "See all");
    await look(page, "method-shipped");
    await follow(page, /See all \d+ checks/);
    await follow(page, "Next →");
    await sees(page, "Page 2 of");
    await look(page, "checks", { fullPage: false });

    await press(page, "Start over…");
    await press(page, /^Start over$/);
    await button(page, "1. Ask").waitFor();
  });
});
