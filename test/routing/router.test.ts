import { describe, expect, it, onTestFinished, vi } from "vitest";
import { Profile } from "../../src/method/profile.ts";
import { readRequest } from "../../src/work/routing/reading.ts";
import { createRouter, similarity } from "../../src/work/routing/router.ts";
import { billing, shipped } from "./support.ts";

const router = createRouter();
const routed = (methodId) => ({ kind: "routed", methodId });
const method = (id, examples, declines = []) =>
  Profile.parse({ id, title: id, description: "", routing: { examples, declines } });

// The requests are model-written.
it.each([
  ["Can you check the billing discrepancy in this thread?", "billing-support"],
  [
    "Hope the offsite was fun. Dana wrote in, pretty upset. Their invoice is way higher than October. Any idea why?",
    "billing-support",
  ],
  ["how come harbor's bill spiked?", "billing-support"],
  ["What changed between Harbor's October and November invoices?", "billing-support"],
  ["Can we get an explanation of the Juniper Labs invoice increase?", "billing-support"],
  ["harbor's card got declined, can you see why?", "failed-payment"],
  ["why didn't acme's payment go through", "failed-payment"],
  ["Juniper Labs says their payment bounced. Check Stripe and leave a note.", "failed-payment"],
  ["when's the next retry for acme", "failed-payment"],
  ["quick brief on KPX pls", "account-brief"],
  ["I've got a renewal call with KPX tomorrow, what should I know?", "account-brief"],
  ["Can you give me a quick rundown of Acme's account before my call?", "account-brief"],
])("routes %j to %s, alone or among the others", async (text, methodId) => {
  const [own, others] = [true, false].map((isOwn) => shipped.filter(({ id }) => (id === methodId) === isOwn));
  expect(await router.route(text, shipped)).toEqual(routed(methodId));
  expect(await router.route(text, own)).toEqual(routed(methodId));
  expect((await router.route(text, others)).kind).not.toBe("routed");
});

it.each([
  "show me Acme's invoices",
  "what currency is Acme billed in",
  "what's Harbor's billing contact?",
  "why can't Acme see their invoice?",
  "why did Harbor's API calls spike",
  "Why did our AWS bill go up?",
  "what's the total of all invoices this month",
  "which customers' invoices went up this month?",
  "Why did Acme's export fail?",
  "summarize yesterday's standup",
])("runs no method for the near miss %j", async (text) => {
  expect((await router.route(text, shipped)).kind).not.toBe("routed");
  expect((await router.route(text, [billing.profile])).kind).not.toBe("routed");
});

it("runs no method for what is only the background to a question", async () => {
  const { jobs } = await readRequest(router, "Acme's invoice went up. What's their contract end date?", shipped);
  expect(jobs).toEqual([]);
});

describe("a request for something to be done", () => {
  it.each([
    "refund Acme's invoice",
    "Refund the $480 increase on Acme's November invoice",
    "cancel Acme's subscription",
    "send Acme their November invoice",
    "Can you re-send Harbor's latest invoice?",
    "Acme's invoice went up by mistake, please void it",
    "Acme wants a refund for the increase on their invoice",
    "Explain why Acme's invoice went up and refund the difference",
    "Why did Acme's invoice go up? If it's our fault, credit them.",
    "tell Acme why their invoice went up",
    "lower Harbor's invoice by $50",
    "retry Acme's failed payment",
    "knock $100 off Harbor's bill",
    "Acme's invoice went up, can you put it back to $1,200?",
    "let Harbor know why their bill changed",
    "Acme wants their money back for the November increase",
  ])("is declined by methods that only explain: %j", async (text) => {
    expect(await router.route(text, shipped)).toEqual({ kind: "declined" });
    expect(await router.route(text, [billing.profile])).toEqual({ kind: "declined" });
  });

  it("goes to a method whose examples ask for it", async () => {
    const refunds = method("refunds", [
      "Refund Globex's last invoice",
      "Please refund their payment",
      "Refund Initech",
    ]);
    expect(await router.route("can you refund Harbor's invoice?", [...shipped, refunds])).toEqual(routed("refunds"));
  });

  it("is told from a question that only mentions it", async () => {
    const text = "Acme wants to cancel over this. Why did their invoice go up?";
    expect(await readRequest(router, text, shipped)).toMatchObject({
      jobs: [{ methodId: "billing-support" }],
      isOrder: false,
    });
  });
});

it.each(["", "   ", "🙂", "thanks!", "Acme", "What's the weather in Paris?", "https://example.com"])(
  "declines %j",
  async (text) => {
    expect(await router.route(text, shipped)).toEqual({ kind: "declined" });
  },
);

it("declines everything when no method is in scope", async () => {
  expect(await router.route("Why did their invoice go up?", [])).toEqual({ kind: "declined" });
});

it("keeps every shipped method's examples and near misses apart", async () => {
  for (const { id, routing } of shipped) {
    for (const text of routing.examples) expect(await router.route(text, shipped), text).toEqual(routed(id));
    for (const text of routing.declines) expect(await router.route(text, shipped), text).not.toEqual(routed(id));
  }
});

it("finds two jobs when two methods are asked for at once", async () => {
  const { jobs } = await readRequest(router, "Why did Acme's invoice go up? And why did their payment fail?", shipped);
  expect(jobs.map(({ methodId }) => methodId)).toEqual(["billing-support", "failed-payment"]);
});

it("follows a taught example or near miss at once, for any customer", async () => {
  const { profile } = billing;
  const taught = (key, text) => ({
    ...profile,
    routing: { ...profile.routing, [key]: [...profile.routing[key], text] },
  });
  expect((await router.route("do the monthly tie-out for Harbor", [profile])).kind).not.toBe("routed");
  const withExample = taught("examples", "Do the monthly tie-out for Acme");
  expect(await router.route("do the monthly tie-out for Harbor", [withExample])).toEqual(routed(profile.id));

  expect(await router.route("explain Harbor's renewal", [profile])).toEqual(routed(profile.id));
  const withDecline = taught("declines", "Explain Acme's renewal");
  expect(await router.route("explain Harbor's renewal", [withDecline])).toEqual({ kind: "declined" });
});

it("finds a method like its copy and unlike the other shipped ones", () => {
  const { profile } = billing;
  const copy = method("copy", [
    "Why did Globex's bill go up?",
    "Explain their invoice",
    "Why is their invoice higher?",
  ]);
  expect(similarity(profile, profile)).toBe(1);
  expect(similarity(profile, copy)).toBeGreaterThan(0.6);
  for (const other of shipped.filter(({ id }) => id !== profile.id))
    expect(similarity(profile, other)).toBeLessThan(0.5);
});

describe("with an embedder", () => {
  const leave = method("leave", ["how many vacation days are left", "show the vacation balance"]);
  const SYNONYM = "remaining pto";

  /** Scripted: texts about time off point one way, and every other text its own. `floor` makes all of them alike. */
  function scriptedEmbedder(floor = 0) {
    const axes = ["time off"];
    const vectorOf = (text) => {
      const topic = /vacation|pto/.test(text) ? "time off" : text;
      if (!axes.includes(topic)) axes.push(topic);
      const vector = new Float32Array(64);
      vector[63] = Math.sqrt(floor);
      vector[axes.indexOf(topic)] = Math.sqrt(1 - floor);
      return vector;
    };
    return { name: "scripted", embed: vi.fn(async (texts) => texts.map(vectorOf)) };
  }

  it.each([0, 0.8])("routes by meaning, where unrelated texts are %d alike", async (floor) => {
    const withMeaning = createRouter({ embedder: scriptedEmbedder(floor) });
    expect(await router.route(SYNONYM, [leave])).toEqual({ kind: "declined" });
    expect(await withMeaning.route(SYNONYM, [leave])).toEqual(routed("leave"));
    expect(await withMeaning.route("order pizza", [leave])).toEqual({ kind: "declined" });
  });

  it("embeds a method's examples once, and then only the request", async () => {
    const embedder = scriptedEmbedder();
    const withMeaning = createRouter({ embedder });
    await withMeaning.route(SYNONYM, [leave]);
    embedder.embed.mockClear();
    await withMeaning.route("any pto?", [structuredClone(leave)]);
    expect(embedder.embed.mock.calls).toEqual([[["any pto?"]]]);
  });

  it.each([
    ["fails", () => Promise.reject(new Error("503"))],
    ["never answers", () => new Promise(() => {})],
  ])("routes by words while it %s, and by meaning again afterwards", async (_, outage) => {
    vi.useFakeTimers();
    onTestFinished(() => vi.useRealTimers());
    const embedder = scriptedEmbedder();
    const withMeaning = createRouter({ embedder });
    embedder.embed.mockImplementationOnce(outage);
    const first = withMeaning.route("how many vacation days?", [leave]);
    await vi.advanceTimersByTimeAsync(2000);
    expect(await first).toEqual(routed("leave"));
    expect(await withMeaning.route(SYNONYM, [leave])).toEqual({ kind: "declined" });

    await vi.advanceTimersByTimeAsync(60_000);
    expect(await withMeaning.route(SYNONYM, [leave])).toEqual(routed("leave"));
  });
});
