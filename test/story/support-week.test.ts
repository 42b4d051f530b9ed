// A support desk's week, on one workspace. The requests and their right answers are model-written.
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { toolCalls } from "../support/scripted-model.ts";
import { supportWeek } from "../support/support-week/index.ts";
import { MAYA, startTeam } from "../support/team.ts";

const POLICY = "we never lock anyone out until 14 days after the first failed payment";
const ARTICLE = {
  id: "1",
  title: "Paying by bank transfer",
  body: "<p>Annual plans can be paid by bank transfer.</p><p>Invoices are sent on the first of the month.</p>",
  url: "https://help.example/articles/1",
  state: "published",
};

function workspace() {
  const data = supportWeek();
  data.intercom.articles = [ARTICLE];
  return data;
}

async function startDesk(options = {}) {
  const team = await startTeam({
    methods: "shipped",
    data: workspace(),
    env: { KNACK_TASKS_PER_HOUR: "1000" },
    ...options,
  });
  expect((await team.ask(`remember that ${POLICY}`)).lastReply()).toContain(`Noted: ${POLICY}`);
  expect((await team.ask("remember that Kestrel's account owner is Sam")).lastReply()).toContain("Noted");
  return team;
}

function expectAll(text, wanted) {
  for (const part of wanted) expect(text).toMatch(part);
}

describe("with no model", () => {
  let team;
  beforeAll(async () => void (team = await startDesk()));
  afterAll(() => team[Symbol.asyncDispose]());

  it("asks for the words where its guess at them finds nothing, and does not say that nobody reported it", async () => {
    const thread = await team.ask("does the purple widget exploding on startup ring a bell from intercom");
    expect(thread.lastReply()).toMatch(/^I found nothing for “purple widget.*my guess\. What is the problem\?/);
    await thread.reply("csv export 500");
    expect(thread.lastReply()).toContain("Umbrella Health");
  });

  it("quotes no help article for a word that a method left over", async () => {
    const thread = await team.ask("why did northwind traders bill go up after the transfer?");
    expect(thread.text()).toContain("left out “transfer”");
    expect(thread.text()).not.toContain(ARTICLE.title);
  });

  it("hears a follow-up that has no question mark", async () => {
    const thread = await team.ask("why did northwind traders bill go up");
    await thread.reply("so whats the next one gonna be");
    expect(thread.lastReply()).toMatch(/Northwind[^]*next-invoice v1/);
  });

  it.each([
    [
      "why did northwind traders bill go up",
      "+$320.00",
      "+$160.00",
      /\+\$80\.00\W+Proration/,
      /\+\$80\.00\W+Discounts/,
    ],
    ["why is northwind's invoice higher this month", "Which one", "Northwind Traders", "Northwind Logistics"],
    ["why did NWT-0003 go up", "Northwind Traders", "+$320.00"],
    ["was northwind logistics double charged?", "$499.00 twice on 1 Nov", "4 minutes apart", "for one invoice"],
    ["was initech double charged? they see 2 charges a month", "not charged twice", "2 subscriptions"],
    ["why was hooli charged twice", "not charged twice"],
    ["where is hooli's refund", "$400.00", "22 Oct", "failed", /closed|cancel/],
    ["where is bluebird's refund", "$200.00", "2 Nov", "sent"],
    ["why is bluebird's bill higher this month", /\$400\.00 (less|lower)/],
    ["why did vandelay's payment fail", /insufficient funds/i, "$499.00", "6 Nov"],
    ["why did art@vandelay.example's payment fail", /insufficient funds/i],
    ["why did the payment fail for cus_T9x9Kqvan77", /insufficient funds/i],
    ["why did vandelay's bill go up", "+$400.00", /Starter.*Growth/],
    ["whats kestrel's next invoice going to be", "$750.00", "1 Dec"],
    ["what would 5 more seats cost kestrel", /\$200\.00 (more )?a month/, "Rest of this period"],
    ["why is front's invoice going up next month", "$623.00", /less|lower|down/, "so far"],
    ["front says their bill doubled, whats going on", /\+\$580\.00\W+Usage/],
    [
      "has umbrella paid?",
      "$999.00",
      "31 Oct",
      "$2,649.00",
      "1 Dec",
      "invoice.stripe.example/i/in_umb2",
      "invoice.stripe.example/i/in_umb3",
    ],
    ["brief me on umbrella", /\$999\.00[^\n]*overdue|overdue[^\n]*\$999\.00/i],
    ["what is the $1,500 on umbrella's invoice", /onboarding workshop/i, /^(?![^]*Open questions)/],
    ["send me the invoice pdf for globex", "GLX-0002", /in_glx2\w+\/pdf/],
    ["globex renewal way higher than last yr, why", "+$5,760.00", "+$3,600.00", "+$2,160.00", "$396.00"],
    ["mueller asking why they're being charged vat now", "€86.64", "19%"],
    ["kestrl invoice went up why", "Do you mean", "Kestrel"],
    ['customer wrote: "our invoice went up quite a lot? - Jared, Pied Piper" can you look', "Pied Piper", "+$1,030.00"],
    ["i need to close this ticket, why did their bill go up", "Which customer"],
    ["who has failed payments this week", "Close", "Vandelay"],
    ["customer sees LUMEN* SUBSCR $600 on card ending 4249, what is it", "Initech", "Analytics", "INI-0006"],
    ["is the csv export 500 a known bug? bluebird is reporting it", "Umbrella", "conversation/215470000000211"],
    ["whats our policy on locking people out?", POLICY, "said by Maya"],
    ["tom from close says his card got declined, is he going to get locked out?", "expired", POLICY],
    ["who is Kestrel's account owner?", "Kestrel's account owner is Sam", "said by Maya"],
    ["can customers pay by bank transfer?", "Annual plans can be paid by bank transfer.", ARTICLE.url],
    [
      "Where do things stand with Kestrel in general? Plan, billing, recent chats, bank, the lot.",
      "account-brief",
      /^(?![^]*help article)/,
    ],
    ["what have you learned this week?", "no lesson in the last 7 days"],
    ["cancel kestrel's subscription", "I never change anything in Stripe", "customers/cus_T12x9Kqkes77"],
  ])("%s", async (request, ...wanted) => {
    expectAll((await team.ask(request)).text(), wanted);
  });

  it.each([
    ["why did kestrel and pied piper's bills go up", [/Kestrel[^]*\+\$450\.00/, /Pied Piper[^]*\+\$1,030\.00/]],
    ["Why did Kestrel and Pied Piper's bills go up?", [/Kestrel[^]*\+\$450\.00/, /Pied Piper[^]*\+\$1,030\.00/]],
    ["why did hooli's invoice change and where is their refund?", [/billing-support/, /\$400\.00[^]*refund-status/]],
    [
      "why did kestrel's invoice go up? also, refund the difference",
      [/\+\$450\.00/, /I cannot do that[^]*cus_T12x9Kqkes77/],
    ],
  ])("answers each part of %j", async (request, parts) => {
    const replies = (await team.ask(request)).replies().map(({ text }) => text);
    expect(replies).toEqual(parts.map((part) => expect.stringMatching(part)));
  });

  it("says what it left out", async () => {
    const thread = await team.ask("why did kestrel's invoice go up in xero");
    expect(thread.lastReply()).toContain("left out “xero”");
  });

  it.each([
    ["why did kestrel's invoice go up in 2025", "2025"],
    ["why did globex's invoice from 2025 go up", "2025"],
    ["was kestrel charged twice in 2025?", "2025"],
    ["why did globex's invoice go up last year", "last year"],
    ["why did northwind traders previous invoice go up", "previous invoice"],
    ["was northwind logistics charged twice yesterday", "yesterday"],
    ["was kestrel charged on 3 november", "the day"],
    ["who had failed payments on monday", "monday"],
    ["who had failed payments before november", "november"],
  ])("says that it passed over the time in %j", async (request, words) => {
    const reply = (await team.ask(request)).lastReply();
    expect(reply).toContain(`left out “${words}”`);
    expect(reply).not.toContain("ending in 2025");
  });

  it.each([
    "why is globex's invoice higher than last year",
    "why did kestrel's invoice go up in november 2026",
    "why is kestrel's invoice higher than the previous one",
    "who had failed payments last week",
  ])("takes the time in %j", async (request) => {
    const thread = await team.ask(request);
    expect((await thread.run()).report).toBeTruthy();
    expect(thread.lastReply()).not.toContain("left out");
  });

  it.each([
    "who doesn't have overdue invoices",
    "which customers have no failed payments",
    "who has paid this week",
    "who isn't behind on payments",
    "who hasn't had a payment fail",
  ])("does not answer %j with those who have not paid", async (request) =>
    expect((await team.ask(request)).lastReply()).not.toContain("Vandelay"),
  );

  it("does not call a recent invoice more than 30 days overdue", async () => {
    const thread = await team.ask("who's more than 30 days overdue?");
    await thread.reply("30");
    expect(thread.lastReply()).toContain("Nobody has an invoice that is more than 30 days overdue.");
    expect(thread.lastReply()).toMatch(/overdue by 30 days or less: .*Umbrella Health/);
  });

  it.each(["who hasn't paid", "who hasn't paid their overdue invoice", "Which customers have overdue invoices?"])(
    "takes %j for no opposite",
    async (request) => {
      expect((await team.ask(request)).lastReply()).toContain("Umbrella Health: UMB-0002");
    },
  );

  it.each([
    ["did umbrella pay UMB-0002", "and september?", "UMB-0001 was paid", "overdue since"],
    ["did umbrella pay UMB-0002", "what about globex?", "GLX-0002 was paid", "UMB-0002"],
    ["did umbrella pay UMB-0002", "sorry i meant september", "UMB-0001 was paid", "overdue since"],
    ["why did NWT-0003 go up", "and in october?", "Invoice NWT-0002 of 1 Oct", "NWT-0003"],
    ["customer sees $600 on card ending 4249, what is it", "and kestrel?", "$850.00", "4249"],
    ["who had failed payments this week", "and october?", "failed from 1 Oct 2026 to 31 Oct", "overdue"],
    ["who had failed payments in the last 2 days", "what about october?", "from 1 Oct 2026 to 31 Oct", "overdue"],
    ["what would 5 more seats cost kestrel", "and globex?", "from 60 to 65", "Kestrel"],
  ])("after %j, takes %j in place of what it replaces", async (request, reply, wanted, unwanted) => {
    const thread = await team.ask(request);
    await thread.reply(reply);
    expect(thread.lastReply()).toContain(wanted);
    expect(thread.lastReply()).not.toContain(unwanted);
  });

  it("takes a bare thanks as no task", async () => {
    const thread = await team.ask("thanks!");
    expect([thread.text(), await thread.runs()]).toEqual(["Glad to help.", []]);
  });

  it("tells a refund in part from the whole payment", async () => {
    expectAll((await team.ask("did bluebird get a full refund?")).lastReply(), ["$200.00", "payment of $499.00"]);
  });

  it("shows a corrected yes or no, although the method hides its findings", async () => {
    const thread = await team.ask("was initech double charged?");
    await thread.reply("charged_twice=yes");
    expect(thread.lastReply()).toContain("As corrected by Maya: Charged twice: Yes");
    await thread.reply("withdraw that");
    expect(thread.lastReply()).toContain("was not charged twice");
  });

  it("links to the duplicate payment, which it cannot refund", async () => {
    const thread = await team.ask("was northwind logistics double charged?");
    const [duplicate] = (await thread.run()).report.sources;
    await thread.reply("ok refund the duplicate");
    expectAll(thread.lastReply(), ["I never change anything in Stripe", duplicate.url]);
    expect(duplicate.url).toMatch(/dashboard\.stripe\.com\/payments\//);
  });

  it("drafts a reply about the failed refund, and promises nothing", async () => {
    const thread = await team.ask("where is hooli's refund");
    await thread.reply("draft a reply to gavin");
    expectAll(thread.lastReply(), ["A draft to paste", "Gavin", "$400.00"]);
    expect(thread.lastReply()).not.toMatch(/we will (send|refund|issue)|business days/i);
  });

  it("keeps the thread's customer and invoice, with no fresh search", async () => {
    const thread = await team.ask("why did kestrel's invoice go up");
    expect(thread.lastReply()).toContain("+$450.00");
    await thread.reply("can you explain the proration?");
    expectAll(thread.lastReply(), ["5 seats", "$100.00"]);
    const { findings } = (await thread.run()).report;
    const searches = () =>
      [...team.stripe.requests, ...team.intercom.requests].filter(({ url }) => url.pathname.endsWith("/search")).length;
    const before = searches();
    await thread.reply("did they pay it?");
    const { report, inputs } = await thread.run();
    expect(report.findings).toContainEqual(expect.objectContaining({ key: "paid", value: true }));
    expect(inputs.invoice).toEqual([findings.find(({ key }) => key === "invoice").value]);
    expect(searches()).toBe(before);
    await thread.reply("@Knack and the next one?");
    expect(thread.lastReply()).toContain("$750.00");
    await thread.reply("@Knack has umbrella paid?");
    expect(thread.lastReply()).toContain("$999.00");
  });

  it("explains a figure of an earlier answer in the thread", async () => {
    const thread = await team.ask("why did kestrel's invoice go up");
    await thread.reply("did they pay it?");
    await thread.reply("can you explain the proration?");
    expectAll(thread.lastReply(), ["5 seats", "$100.00"]);
  });

  it("asks whose it is, after answers about two customers", async () => {
    const thread = await team.ask("why did kestrel and pied piper's bills go up");
    await thread.reply("did they pay it?");
    expect((await thread.run()).status).toBe("asked");
  });

  describe("however the request arrives", () => {
    const cell = (text) => ({ type: "raw_text", text });
    const table = { type: "table", rows: [["Customer", "Month"].map(cell), ["Kestrel", "November"].map(cell)] };
    async function send(text, extra) {
      const at = await team.slack.say({ user: MAYA, channel: "C0SUPPORT", text: `@Knack ${text}`, extra });
      await team.settle();
      return team.threadAt(at, MAYA);
    }

    it.each([{ blocks: [table] }, { attachments: [{ id: 1, fallback: "[no preview available]", blocks: [table] }] }])(
      "reads a pasted table as the teammate's words",
      async (extra) => {
        expect((await send("why did their bill go up?", extra)).lastReply()).toContain("+$450.00");
      },
    );

    it.each([
      ["a forwarded message", { attachments: [{ is_share: true, text: "Kestrel's invoice looks wrong" }] }],
      ["a forwarded table", { attachments: [{ is_share: true, blocks: [table] }] }],
      ["an app's fields", { attachments: [{ fields: [{ title: "Company", value: "Kestrel" }] }] }],
      [
        "an e-mail's sender",
        { subtype: "file_share", files: [{ filetype: "email", from: [{ address: "mina@kestrel.example" }] }] },
      ],
    ])("offers the customer who is named only in %s", async (_where, extra) => {
      const thread = await send("why did their bill go up?", extra);
      const { buttons, text } = thread.replies().at(-1);
      expect(text).not.toContain("$");
      expect(buttons).toEqual([expect.stringContaining("Kestrel")]);
      await thread.click(buttons[0]);
      expect(thread.lastReply()).toContain("+$450.00");
    });

    it("takes a lead and a user with one address for one customer", async () => {
      const lead = { id: "6720c1a4e5b3f2a9d0c4e299", role: "lead", name: null, email: "hank@globex.example" };
      team.intercom.data.contacts.push({ ...lead, custom_attributes: {}, companyIds: [] });
      expect((await team.ask("why did the bill go up for hank@globex.example")).lastReply()).toContain("+$5,760.00");
    });

    it("says that a conversation's only contact is anonymous, and asks", async () => {
      const { contacts, conversations } = team.intercom.data;
      const id = "6720c1a4e5b3f2a9d0c4e298";
      contacts.push({ id, role: "lead", name: null, email: null, custom_attributes: {}, companyIds: [] });
      conversations.push({ ...conversations[0], id: "215470000000298", contactIds: [id] });
      const link = "https://app.intercom.com/a/inbox/kn4ckdem/inbox/conversation/215470000000298";
      expectAll((await team.ask(`why did their bill go up ${link}`)).lastReply(), ["anonymous lead", "Which customer"]);
    });

    it("goes by the name, with eight addresses in copy", async () => {
      const copied = team.intercom.data.contacts.slice(0, 8).map(({ email }) => email);
      expect((await team.ask(`why did Kestrel's bill go up? cc ${copied.join(", ")}`)).lastReply()).toContain(
        "+$450.00",
      );
    });

    it.each([
      "Initrode was referred by Kestrel. Why did their bill go up?",
      "why did Initrode's bill go up? Kestrel had this too",
    ])("asks about %j", async (request) => {
      expect((await (await team.ask(request)).runs()).map(({ status }) => status)).toEqual(["asked"]);
    });

    it("flags a note that a later one contradicts, and none that is only repeated", async () => {
      await team.ask("remember that Globex likes phone calls");
      expect((await team.ask("remember that Globex hates phone calls")).lastReply()).toMatch(
        /may disagree with: Globex likes/,
      );
      await team.ask("remember that Hooli pays by wire");
      for (const again of ["do not forget that Hooli pays by wire", "remember: do not forget that Hooli pays by wire"])
        expect((await team.ask(again)).lastReply()).toBe("I already had that.");
    });
  });
});

describe("with a scripted model", () => {
  let team;
  const job = (methodId, inputs = {}, words = "") => ({
    words,
    methodId,
    inputs: Object.entries(inputs).map(([name, value]) => ({ name, value })),
  });
  const passageWith = (words) => (request) => ({
    numbers: JSON.parse(request.messages.at(-1).content).passages.flatMap(({ number, text }) =>
      text.includes(words) ? number : [],
    ),
  });
  /** Resolves to the purposes of the calls that the work took. */
  async function callsFor(replies, work) {
    for (const purpose of Object.keys(team.model.replies)) delete team.model.replies[purpose];
    Object.assign(team.model.replies, replies);
    const before = team.model.asked.length;
    const thread = await work();
    return { thread, calls: team.model.asked.slice(before).map(({ purpose }) => purpose) };
  }
  const ask = (request, replies) => callsFor(replies, () => team.ask(request));
  beforeAll(async () => void (team = await startDesk({ replies: {} })));
  afterAll(() => team[Symbol.asyncDispose]());

  it("calls no model for a plain request, or for its plain follow-up", async () => {
    const { thread, calls } = await ask("why did kestrel's invoice go up");
    expect(calls).toEqual([]);
    expect((await callsFor({}, () => thread.reply("did they pay it?"))).calls).toEqual([]);
    expect((await thread.run()).method.id).toBe("amount-owed");
  });

  it("takes one call for two customers and a second question", async () => {
    const more = [job("billing-support", { customer: "pied piper" }), job("refund-status", { customer: "hooli" })];
    const route = () => ({ ...job("billing-support", { customer: "kestrel" }), more });
    const { thread, calls } = await ask("why did kestrel and pied piper's bills go up, and is hooli's refund out", {
      route,
    });
    expect(calls).toEqual(["route"]);
    expect(thread.replies().map(({ text }) => /\$(450|1,030|400)\.00/.exec(text)?.[1])).toEqual([
      "450",
      "1,030",
      "400",
    ]);
  });

  it("takes one call for a follow-up in any words, and keeps the customer", async () => {
    const { thread } = await ask("why did kestrel's invoice go up");
    const reading = { kind: "new_task", figures: [], inputs: [], methodId: "next-invoice", lesson: null };
    const { calls } = await callsFor({ read_reply: () => reading }, () => thread.reply("crystal ball for december?"));
    expect(calls).toEqual(["read_reply"]);
    expectAll(thread.lastReply(), ["Kestrel", "$750.00"]);
  });

  it("does not run a method that fits the words, once the model has chosen none", async () => {
    const tools = () => toolCalls({ name: "knack.decline", arguments: { reason: "I cannot see that." } });
    const { thread, calls } = await ask("why did kestrel's invoice go up in xero", { route: () => job(null), tools });
    expect(calls).toEqual(["route", "tools"]);
    expect(thread.text()).not.toContain("$450");
  });

  it("answers by words, and says what it left out, while the model is down", async () => {
    const { thread } = await ask("why did kestrel's invoice go up in xero");
    expectAll(thread.lastReply(), ["left out “xero”", "+$450.00"]);
  });

  it("links an order to the customer's page", async () => {
    const { thread } = await ask("hooli is done with us, wind it all up", {
      route: () => job("$order", { customer: "hooli" }),
    });
    expectAll(thread.lastReply(), ["I cannot do that", "customers/cus_T8x9Kqhoo77"]);
  });

  it("quotes a note that shares no word with the question, beside a method's answer", async () => {
    const route = () => ({
      ...job("failed-payment", { customer: "close" }),
      more: [job("$knowledge", { search: "grace" })],
    });
    const { thread } = await ask("tom from close got declined. do we pull the plug?", {
      route,
      choose_passages: passageWith("lock"),
    });
    expectAll(thread.text(), ["expired", POLICY, "said by Maya"]);
  });

  it("gives the agent loop what it was told, and nothing that was said in private", async () => {
    await team.dm("remember that Initech is about to be dropped");
    const turns = [
      toolCalls({ name: "memory.search", arguments: { query: "Initech" } }),
      toolCalls({ name: "knack.decline", arguments: { reason: "No." } }),
    ];
    const route = () => job("$knowledge", { search: "Initech dropped" });
    const { calls } = await ask("any gossip on initech?", {
      route,
      choose_passages: passageWith("dropped"),
      tools: () => turns.shift(),
    });
    expect(calls).toEqual(["route", "choose_passages", "tools", "tools"]);
    expect(team.model.asked.at(-1).messages.at(-1).content).toContain(POLICY);
    expect(JSON.stringify(team.model.asked)).not.toContain("about to be dropped");
  });

  it("drafts the same figures in German", async () => {
    const { thread } = await ask("mueller asking why they're being charged vat now", {
      route: () => job("billing-support", { customer: "mueller" }),
    });
    const translate = ({ messages }) => ({
      locale: "de",
      text: `Guten Tag,\n${JSON.parse(messages[1].content).reply}`,
    });
    await callsFor({ translate }, () => thread.reply("draft a reply in german"));
    expectAll(thread.lastReply(), ["Guten Tag", "86,64"]);
  });
});
