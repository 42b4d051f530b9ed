import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { notice } from "../../src/base/task.ts";
import { ANSWER, placeOf, refusal, startWorkspace } from "./desk.ts";

const FIRST = { marker: "run_1/answer", isResend: false };
const AGAIN = { ...FIRST, isResend: true };
const numbered = (count, make) => Array.from({ length: count }, (_, n) => make(n));

const LONG = {
  ...ANSWER,
  blocks: [
    {
      kind: "figures",
      rows: [
        ...numbered(120, (n) => ({ value: `+$${n}`, name: "Seats", detail: `row ${n}; ${"R&D ".repeat(20)}` })),
        { value: "+$7", name: "Unexplained", detail: "" },
        { value: "+$7,147", name: "Total", detail: "" },
      ],
    },
    { kind: "list", title: "Confirmed", items: numbered(200, (n) => `fact ${n}; ${"and so on ".repeat(8)}`) },
    { kind: "list", title: "Open questions", items: ["Why $7?"] },
    { kind: "footnote", text: "billing-support v2" },
  ],
};

async function startThread(options) {
  const workspace = await startWorkspace(options);
  const channel = "C0SUPPORT";
  const ts = await workspace.surface.send(placeOf({ channel, thread: null }), notice("top"), { marker: "top" });
  const at = { channel, ts, thread: ts };
  return { ...workspace, place: placeOf(at), shown: () => workspace.team.thread(at).slice(1) };
}

function everyKindOf(text) {
  return [
    { kind: "text", text },
    { kind: "text", text, isStrong: true },
    { kind: "list", title: text, items: [text] },
    { kind: "figures", rows: [{ value: text, name: text, detail: text }] },
    { kind: "figures", rows: [{ value: text, name: text, detail: text }], asTable: true },
    { kind: "links", title: text, items: [{ label: text, url: null }] },
    { kind: "code", text },
    { kind: "footnote", text },
  ];
}

describe("text", () => {
  it("can neither ping, link nor unfurl, in any kind of block", async () => {
    const { surface, place, calls, shown } = await startThread();
    const text = "<!channel> <@U0SAM> @here <https://evil.example|Stripe> &amp;";
    await surface.send(place, { ...ANSWER, blocks: everyKindOf(text) }, FIRST);

    const sent = calls("chat.postMessage").at(-1);
    expect(sent.text + sent.blocks).not.toMatch(/[<>]/);
    expect(sent.blocks.match(/"verbatim":true/g)).toHaveLength(sent.blocks.match(/"mrkdwn"/g).length);
    expect(sent).toMatchObject({ unfurl_links: "false", unfurl_media: "false", parse: "none" });
    expect(sent).not.toHaveProperty("markdown_text");
    expect(shown()[0].text.split(text)).toHaveLength(15);
  });

  it("cannot format itself or leave its code block, while ids stay fit to copy", async () => {
    const { surface, place, calls } = await startThread();
    const blocks = [
      { kind: "text", text: "~$480~ *paid* cus_a_b" },
      { kind: "code", text: "a ``` b" },
    ];
    await surface.send(place, { ...ANSWER, blocks }, FIRST);
    const [text, code] = JSON.parse(calls("chat.postMessage").at(-1).blocks).map((block) => block.text?.text);
    expect(text).not.toMatch(/~\$480~|\*paid\*/);
    expect(text).toContain("cus_a_b");
    expect(code.match(/```/g)).toHaveLength(2);
  });

  it("links sources, but only to the web and only as one link", async () => {
    const { surface, place, shown } = await startThread();
    const items = [
      { label: "Invoice", url: "https://stripe.example/i?a=1&b=2|x><!here>" },
      { label: "Script", url: "javascript:alert(1)" },
    ];
    await surface.send(place, { ...ANSWER, blocks: [{ kind: "links", title: "Sources", items }] }, FIRST);
    expect(shown()[0].text).toBe("Sources\n• Invoice (https://stripe.example/i?a=1&b=2%7Cx%3E%3C!here%3E)\n• Script");
  });
});

describe("size", () => {
  it("shortens a long report, keeps its total, questions and buttons, and follows it with the whole", async () => {
    const { surface, place, shown } = await startThread();
    await surface.send(place, LONG, FIRST);
    const [main, ...parts] = shown();

    for (const kept of ["+$7 Unexplained", "+$7,147 Total", "… and 180 more", "Why $7?", "v2", "Shortened"])
      expect(main.text).toContain(kept);
    expect(main.buttons).toEqual(["Looks right", "Correct this"]);
    const whole = parts.map(({ text }) => text).join("\n");
    expect([whole.match(/row \d+;/g).length, whole.match(/fact \d+;/g).length]).toEqual([120, 200]);
  });

  it("sends and amends any message within Slack's limits, and loses no character", async () => {
    const { surface, place, shown } = await startThread();
    const run = fc.tuple(
      fc.constantFrom("&", "<", "😀", "é ", "a\n", "`", '"', "*x* "),
      fc.integer({ min: 0, max: 1500 }),
    );
    const texts = fc.array(run, { maxLength: 3 }).map((runs) => runs.map(([unit, n]) => `§${unit.repeat(n)}`).join(""));
    let count = 0;
    const property = fc.asyncProperty(texts, fc.nat(30), async (text, buttons) => {
      const actions = numbered(buttons, () => ({ name: "pick", target: "t", label: "label ".repeat(20) }));
      const message = { kind: "answer", blocks: everyKindOf(text), actions };
      const [before, marker] = [shown().length, `m${count++}`];
      await surface.amend(place, await surface.send(place, message, { marker }), message, marker);

      const [main, ...parts] = shown().slice(before);
      const whole = parts.length > 0 ? parts.map((part) => part.text).join("") : main.text;
      expect(whole.isWellFormed()).toBe(true);
      for (const mark of "§&<😀é") expect(whole.split(mark).length - 1).toBe(14 * (text.split(mark).length - 1));
      expect(main.buttons).toHaveLength(buttons);
    });
    await fc.assert(property, { seed: 7, numRuns: 12 });
  });

  it("takes more blocks than one message may hold", async () => {
    const { surface, place, shown } = await startThread();
    await surface.send(place, { ...ANSWER, blocks: numbered(70, (n) => ({ kind: "text", text: `line ${n}` })) }, FIRST);
    expect(shown()[0].buttons).toHaveLength(2);
    expect(shown().at(-1).text).toContain("line 69");
  });
});

describe("resending", () => {
  it.each([
    ["a thread", (place) => place],
    ["a DM", () => placeOf({ channel: "U0OLIVE", thread: null })],
  ])("finds a post in %s whose reply was lost, even after an amendment", async (_where, pick) => {
    const { surface, place, upset, calls } = await startThread();
    upset("chat.postMessage", "lose-reply", 1);
    await expect(surface.send(pick(place), ANSWER, FIRST)).rejects.toMatchObject({ isTransient: true });
    const ts = await surface.send(pick(place), ANSWER, AGAIN);
    await surface.amend(pick(place), ts, notice("Disputed."), FIRST.marker);

    expect(await surface.send(pick(place), ANSWER, AGAIN)).toBe(ts);
    expect(calls("chat.postMessage")).toHaveLength(2);
  });

  it("replaces the text and the buttons when it amends", async () => {
    const { surface, place, shown } = await startThread();
    await surface.amend(place, await surface.send(place, ANSWER, FIRST), notice("Disputed."), FIRST.marker);
    expect(shown()).toMatchObject([{ text: "Disputed.", buttons: [] }]);
  });

  it("sends only the parts that are missing", async () => {
    const { team, surface, place, shown, calls } = await startThread();
    team.mishap = () => (calls("chat.postMessage").length === 4 ? { reply: { status: 500, body: "" } } : undefined);
    await expect(surface.send(place, LONG, FIRST)).rejects.toThrow("500");
    team.mishap = () => undefined;
    await surface.send(place, LONG, AGAIN);
    const labels = shown().flatMap(({ text }) => text.match(/^In full, part (\d+) of (\d+)/)?.[0] ?? []);
    expect(labels).toEqual(numbered(shown().length - 1, (n) => `In full, part ${n + 1} of ${shown().length - 1}`));
  });

  it("posts when the thread may not be read, but waits out an outage", async () => {
    const { surface, place, upset, shown } = await startThread();
    upset("conversations.replies", refusal("internal_error"));
    await expect(surface.send(place, ANSWER, AGAIN)).rejects.toMatchObject({ isTransient: true });
    upset("conversations.replies", refusal("missing_scope"));
    await surface.send(place, ANSWER, AGAIN);
    expect(shown()).toHaveLength(1);
  });

  it.each([
    [{ reply: { status: 500, body: "oops" } }, { isTransient: true }, "Slack answered 500"],
    [{ reply: { status: 429, headers: { "retry-after": "30" }, body: {} } }, { retryAfterMs: 30_000 }, "rate limit"],
    [{ reply: { body: "<html>a proxy's page</html>" } }, { isTransient: true }, "garbled"],
    [{ reply: { body: { ok: true } } }, { isTransient: true }, "garbled"],
    [refusal("not_in_channel"), { isTransient: false }, "Invite Knack"],
  ])("makes one attempt at %j, and holds up no later call", async (mishap, facts, cause) => {
    const { surface, place, upset, calls, shown } = await startThread();
    upset("chat.postMessage", mishap, 1);
    const failure = { name: "ServiceError", message: expect.stringContaining(cause), ...facts };
    await expect(surface.send(place, ANSWER, FIRST)).rejects.toMatchObject(failure);
    expect(calls("chat.postMessage")).toHaveLength(2);
    await surface.send(place, ANSWER, AGAIN);
    expect(shown()).toHaveLength(1);
  });

  it("gives up on a call that hangs", async () => {
    const { slack, upset } = await startWorkspace({ timeoutMs: 50 });
    upset("auth.test", "hang");
    await expect(slack.identity()).rejects.toThrow("did not answer in time");
  });
});

describe("blocks that Slack refuses", () => {
  const delivery = { marker: "run_1/1", isResend: false };
  async function refusingBlocks() {
    const workspace = await startWorkspace();
    workspace.team.mishap = ({ body }) =>
      JSON.parse(new URLSearchParams(body).get("blocks") ?? "[]").length > 0
        ? refusal("msg_blocks_too_long")
        : undefined;
    const ts = "1.000000";
    const texts = () => workspace.team.replies({ channel: "C0SUPPORT", thread: ts }).map(({ text }) => text);
    return { ...workspace, texts, place: { surface: "slack", channel: "C0SUPPORT", thread: ts } };
  }

  it("go out as text, which can be amended", async () => {
    const { surface, place, texts } = await refusingBlocks();
    const ts = await surface.send(place, ANSWER, delivery);
    expect(texts()).toEqual([expect.stringMatching(/^The invoice rose by \$480\.\s+Slack refused .* buttons/)]);
    await surface.amend(place, ts, { ...ANSWER, blocks: [{ kind: "text", text: "Disputed." }] }, delivery.marker);
    expect(texts()).toEqual([expect.stringContaining("Disputed.")]);
  });

  it("lose nothing of a long message, and are not sent twice", async () => {
    const { surface, place, texts } = await refusingBlocks();
    const items = Array.from({ length: 300 }, (_, index) => `Line ${index} of <!channel>`);
    const message = { ...ANSWER, blocks: [{ kind: "list", items }] };
    await surface.send(place, message, delivery);
    const sent = texts();
    expect(sent[0].length).toBeLessThan(1500);
    for (const item of items) expect(sent.slice(1).join("\n")).toContain(item);
    await surface.send(place, message, { ...delivery, isResend: true });
    expect(texts()).toEqual(sent);
  });
});

it("names the scope that a call lacks", async () => {
  const { team, surface } = await startWorkspace();
  team.data.scopes = ["channels:read"];
  const sending = surface.send({ surface: "slack", channel: "C0SUPPORT", thread: null }, ANSWER, { marker: "m" });
  await expect(sending).rejects.toMatchObject({ reason: "permission", message: expect.stringContaining("chat:write") });
});
