import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { translate, translationFaults } from "../../src/work/translate.ts";
import { supportWeek } from "../support/support-week/index.ts";
import { ACME, SAM, startTeam } from "../support/team.ts";

const NO_PATHS = /[{}[\]]|\w_\w+\.\w|stripe\.\w+\.\w+ |amount_due/;
const withoutLinks = (text) => text.replaceAll(/https?:\/\/\S+/g, "");
const draftIn = ({ messages }) => JSON.parse(messages[1].content).reply;
const reading = (kind, subject) => ({ kind, subject, figures: [], inputs: [], methodId: null, lesson: null });

describe("a method that gives no arithmetic", () => {
  let team, thread;
  beforeAll(async () => {
    team = await startTeam();
    thread = await team.ask(ACME);
  });
  afterAll(() => team[Symbol.asyncDispose]());

  it("announces its shortcut in one plain line, with Undo", () => {
    expect(thread.replies()[1]).toMatchObject({
      text: expect.stringMatching(
        /^Learned: billing-support v2 takes a shortcut\. I already had the stripe customer id.*$/,
      ),
      buttons: ["Undo"],
    });
  });

  it("is explained by its records in words, and by a sum where they make one", async () => {
    await thread.click("How did you get that?");
    const said = team.lastEphemeral();
    expect(said).toContain("$1,680.00 − $1,200.00 = $480.00");
    expect(said).toMatch(/Invoice \S+-0011: amount due \$1,680\.00/);
    expect(said).toContain("dashboard.stripe.com/invoices/");
    expect(withoutLinks(said)).not.toMatch(NO_PATHS);
  });

  it("says what it looked for when it finds nothing", async () => {
    expect((await team.ask("Why did Zyx's invoice go up?")).lastReply()).toContain("I looked for “Zyx”");
    expect((await team.ask("Why did Harbor's invoice go up in March 2019?")).lastReply()).toMatch(
      /did not find two invoices[^]*I looked for: customer “Harbor”, month “2019-03”/,
    );
  });
});

describe("under a shipped method's answer", () => {
  const replies = {};
  let team, thread;
  beforeAll(async () => {
    team = await startTeam({ methods: "shipped", replies });
    thread = await team.ask("Why did Acme's invoice go up?");
  });
  afterAll(() => team[Symbol.asyncDispose]());

  it.each(["can you explain the proration?", "@Knack how did you get the proration"])(
    "%j gets that figure alone",
    async (text) => {
      await thread.reply(text);
      expect(thread.lastReply()).toMatch(/^Proration: \+\$120\.00/);
      expect(thread.lastReply()).not.toContain("Discounts");
      expect(withoutLinks(thread.lastReply())).not.toMatch(NO_PATHS);
      expect(await thread.runs()).toHaveLength(1);
    },
  );

  it("finds a figure by its amount, and says so when the answer has none of that name", async () => {
    await thread.reply("explain the $240");
    expect(thread.lastReply()).toMatch(/^Seats: \+\$240\.00/);
    await thread.reply("explain the shipping");
    expect(thread.lastReply()).toMatch(/^This answer has nothing under “Shipping”/);
  });

  it("leaves other wordings to the model, and a colleague's question alone", async () => {
    replies.read_reply = () => reading("explain", "discounts");
    await thread.reply("@Knack I don't follow the bit about the coupon");
    expect(thread.lastReply()).toMatch(/^Discounts: \+\$120\.00/);
    const count = thread.replies().length;
    await thread.reply("can you explain the proration?", SAM);
    expect(thread.replies()).toHaveLength(count);
  });

  it("drafts for the customer that it names with no model, warns of another name, and leaves more words to the model", async () => {
    replies.read_reply = () => reading("not_for_me", null);
    const asked = team.model.asked.length;
    await thread.reply("draft a reply to acme");
    expect(thread.lastReply()).toMatch(/^A draft to paste\./);
    expect(team.model.asked).toHaveLength(asked);
    await thread.reply("draft a reply to harbor");
    expect(thread.lastReply()).toMatch(/^This answer names no “harbor”/);
    await thread.reply("draft a reply to acme promising a refund");
    expect(team.model.asked).toHaveLength(asked + 1);
  });

  it("marks a translation, gives its amounts the language's form, and sends the model nothing but the draft", async () => {
    replies.translate = (request) => ({ locale: "de", text: `Guten Tag,\n${draftIn(request)}` });
    await thread.reply("draft a reply in german");
    expect(thread.lastReply()).toMatch(/translated into German by a model[^]*Guten Tag[^]*480,00\s\$/);
    expect(team.model.askedFor("translate").at(-1).text).not.toMatch(/dashboard|cus_|intercom/i);
    expect(team.intercom.customerReplies).toEqual([]);
  });

  it("refuses a translation that alters an amount, and gives the original", async () => {
    replies.read_reply = () => reading("draft", "Spanish");
    replies.translate = (request) => ({
      locale: "es",
      text: `Hola\n${draftIn(request).replace("$240.00", "$420.00")}`,
    });
    await thread.reply("@Knack pásalo al español");
    expect(thread.lastReply()).toMatch(
      /^I refused the model's translation: it lacks \+?\$240\.00, and it adds \+?\$420\.00/,
    );
    expect(thread.lastReply()).not.toContain("Hola");
  });

  it("answers a correction that the records contradict with arithmetic and links", async () => {
    await thread.reply("seats=900");
    expect(thread.lastReply()).toMatch(/The records[^]*Seats · [^]*dashboard\.stripe\.com/);
    expect(withoutLinks(thread.lastReply()).replace(/obs_\w+/, "")).not.toMatch(NO_PATHS);
    await thread.reply("draft a reply in german");
    expect(thread.lastReply()).toContain("There is no draft for that answer");
  });
});

it("says that translating needs a model, and gives the draft as it is", async () => {
  await using team = await startTeam({ methods: "shipped" });
  const thread = await team.ask("Why did Harbor's invoice change?");
  await thread.reply("draft a reply to theo in brazilian portuguese please");
  expect(thread.lastReply()).toMatch(/^Translating needs a model, and none is set[^]*\$300\.00/);
});

it.each(["can you give me the customer reply in German?", "put that into Brazilian Portuguese", "and in japanese pls"])(
  "takes no language for a customer in %j, and keeps the thread's customer",
  async (words) => {
    const replies = {
      read_reply: [reading("draft", "German")],
      translate: (request) => ({ locale: "de", text: `Guten Tag,\n${draftIn(request)}` }),
    };
    await using team = await startTeam({ methods: "shipped", replies });
    const thread = await team.ask("Why did Harbor's invoice change?");
    await thread.reply(words);
    expect(thread.lastReply()).toContain("translated into German");
    await thread.reply("did they pay it?");
    expect(thread.lastReply()).toMatch(/Harbor[^]*amount-owed v1/);
  },
);

it("gives Müller's reply in German, with the same figures", async () => {
  const text = `Guten Tag Jörg,

Ihre Rechnung vom 1 Nov 2026 beträgt €542.64, also €162.64 mehr als die vom 1 Oct 2026, weil nun 19 % Steuer anfallen und 2 Plätze hinzukamen.

Gegenüber den €380.00 vom 1 Oct 2026:
- €76.00 mehr: 2 Plätze zu je €38.00 kamen hinzu, sodass Team seat von 10 auf 12 stieg.
- €86.64 mehr: Auf €456.00 fallen nun 19 % Steuer an.`;
  const replies = { translate: [{ locale: "de", text }] };
  await using team = await startTeam({ methods: "shipped", data: supportWeek(), replies });
  const thread = await team.ask("why did mueller's invoice go up");
  await thread.reply("draft a reply in german");
  expect(thread.lastReply()).toMatch(
    /into German by a model[^]*vom 1\. November 2026 beträgt 542,64\s€[^]*86,64\s€ mehr/,
  );
});

describe("a translation", () => {
  const DRAFT = [
    "Invoice MUE-0002 of 1 Nov 2026 is €1,086.64 higher.",
    "- Tax at 8.25% on 12,000 calls: −€86.64",
    "Pay at https://invoice.stripe.example/i/a1?s=ap.",
  ].join("\n");
  const modelSaying = (...values) => ({ ask: async () => ({ value: values.shift() }) });

  it.each([
    ["€86.64", "€68.64", "lacks −€86.64"],
    ["−€86.64", "€86.64", "lacks −€86.64"],
    ["€1,086.64", "$1,086.64", "adds $1,086.64"],
    ["1 Nov 2026", "1 Dec 2026", "adds 1 Dec 2026"],
    ["/i/a1", "/i/b1", "lacks https://invoice.stripe.example/i/a1?s=ap"],
    ["MUE-0002", "MUA-0002", "lacks MUE-0002"],
    ["higher.", "higher. We refund €5.", "adds €5"],
    ["higher.", "higher. We answer in ٣ days.", "adds ٣"],
    ["higher.", "higher. See pay-here.example/now", "adds pay-here.example/now"],
    ["higher.", "higher, by €1,086.64.", "adds €1,086.64"],
  ])("that puts, for %j, %j is at fault", (from, to, fault) => {
    expect(translationFaults(DRAFT, DRAFT.replace(from, to)).join(" ")).toContain(fault);
  });

  it("may not swap two amounts between lines, but may reorder a sentence", () => {
    expect(translationFaults("Seats $1.00\nTax $2.00", "Plätze $2.00\nSteuer $1.00")).toEqual([
      "it moves $1.00, $2.00",
    ]);
    expect(translationFaults("$1.00 on 1 Nov 2026.", "1 Nov 2026に$1.00です。")).toEqual([]);
  });

  it.each([
    ["It is $850.00, which is $450.00 more.", "Es sind $450.00, also $850.00 mehr.", "$850.00, $450.00"],
    ["From 10 to 15 seats.", "Von 15 auf 10 Plätze.", "10, 15"],
    ["It failed on 2 Nov. Next: 9 Nov.", "Am 9 Nov gescheitert. Nächster: 2 Nov.", "2 Nov, 9 Nov"],
    ["A-0002 replaces A-0001.", "A-0001 ersetzt A-0002.", "A-0002, A-0001"],
  ])("may not swap two values within the line %j", (original, translated, values) => {
    expect(translationFaults(original, translated)).toEqual([`it does not keep the order of ${values}`]);
  });

  it("gets one more try, and then has its values in the language's form", async () => {
    const model = modelSaying({ locale: "de", text: DRAFT.replace("8.25", "8,25") }, { locale: "de", text: DRAFT });
    const { language, text } = await translate(model, DRAFT, "deutsch");
    expect(language).toBe("German");
    expect(text.replaceAll("\u00a0", " ").split("\n")).toEqual([
      "Invoice MUE-0002 of 1. November 2026 is 1.086,64 € higher.",
      "- Tax at 8,25% on 12.000 calls: −86,64 €",
      "Pay at https://invoice.stripe.example/i/a1?s=ap.",
    ]);
  });

  it("keeps the draft's forms under a tag that is not known, and is refused for what is no language", async () => {
    expect((await translate(modelSaying({ locale: "no such", text: DRAFT }), DRAFT, "Elvish")).text).toBe(DRAFT);
    await expect(translate(modelSaying({ locale: null, text: "" }), DRAFT, "bullets")).rejects.toThrow("no language");
  });
});
