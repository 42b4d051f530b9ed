import { afterAll, beforeAll, expect, it } from "vitest";
import { startTeam } from "../support/team.ts";
import { twoAcmes } from "../support/two-acmes.ts";

const HARBOR = "Why did Harbor's invoice change?";
const WHICH_ACME = "Why did Acme's invoice go up? Leave a note.";
const UNKNOWN = "Why did Zyx's invoice go up? Leave a note.";

function withTwoAcmes() {
  const intercom = twoAcmes();
  return startTeam({ methods: "shipped", data: { intercom } });
}

let team;
beforeAll(async () => void (team = await withTwoAcmes()));
afterAll(() => team[Symbol.asyncDispose]());

it.each([
  "And Priya is pretty annoyed about it",
  "and I'll ping Dana tomorrow",
  "I meant to ask Priya about lunch",
  "I emailed the wrong contact yesterday, Priya",
  "Plan: refund",
  "eta=5pm",
  "https://app.intercom.com/a/inbox/x/inbox/conversation/215470000000101?view=List",
  "I only have 5 min before my call",
  "@Knack thanks!",
  "@Knack great, thank you :tada:",
])("says nothing to %j under an answer", async (chatter) => {
  const thread = await team.ask(HARBOR);
  await thread.reply(chatter);
  expect(thread.replies()).toHaveLength(1);
});

it.each(["hmm let me check with Theo", "I'll ask Harbor on Monday", "one sec", "never mind", "ask Theo"])(
  "does not take %j for the customer that it asked about",
  async (chatter) => {
    const [thread, notes] = [await team.ask(WHICH_ACME), team.notes().length];
    await thread.reply(chatter);
    expect((await thread.run()).status).toBe("asked");
    expect(team.notes()).toHaveLength(notes);
  },
);

it.each(["sorry, Harbor", "it's harbor thanks", "Theo at Harbor", "I found it under billing@harbor.example"])(
  "takes %j for the customer that it asked about",
  async (answer) => {
    const thread = await team.ask(UNKNOWN);
    await thread.reply(answer);
    expect(thread.lastReply()).toMatch(/^Harbor: .*added the internal note/s);
  },
);

it("takes a new request under its question as a new request, with no note", async () => {
  const [thread, notes] = [await team.ask(WHICH_ACME), team.notes().length];
  await thread.reply("@Knack brief me on Harbor");
  expect((await thread.run()).method.id).toBe("account-brief");
  expect(team.notes()).toHaveLength(notes);
});

it.each([
  [["Acme Inc thanks"], 1],
  [["the inc one, but don't leave a note"], 0],
  [["Acmee", "2nd"], 1],
])("reads the choice in %j", async (replies, notes) => {
  await using own = await withTwoAcmes();
  const thread = await own.ask(WHICH_ACME);
  for (const reply of replies) await thread.reply(reply);
  expect(thread.lastReply()).toMatch(/^Acme Inc: /);
  expect(own.notes()).toHaveLength(notes);
});

it.each([
  ["@Knack not Harbor, Juniper Labs", /^Corrected answer\s+Juniper Labs/],
  ["wrong customer - they were asking about Juniper Labs", /^Corrected answer\s+Juniper Labs/],
  ["@Knack no, October", /^Corrected answer\s+Harbor: Invoice RB27MW-0010/],
  ["plan 300, credits -75", /like this: seats=/],
  ["plan=300 credits=-75. Please always check the balance.", /plan \+\$300\.00, credits −\$75\.00/],
  ["@Knack draft a reply for the customer", /A draft to paste.*\$300\.00 more/s],
])("acts on %j", async (reply, expected) => {
  const thread = await team.ask(HARBOR);
  await thread.reply(reply);
  expect(thread.lastReply()).toMatch(expected);
});

it("still takes a correction after a request that it declined", async () => {
  const thread = await team.ask(HARBOR);
  await thread.reply("@Knack order us a pizza");
  await thread.reply("plan=300 credits=-75");
  expect(thread.lastReply()).toContain("Those are my figures too");
});

it("adds the note when told to, and only once", async () => {
  const [thread, notes] = [await team.ask(HARBOR), team.notes().length];
  await thread.reply("@Knack add a note please");
  await thread.reply("@Knack can you leave a note on their contact?");
  expect(thread.lastReply()).toBe("I added the internal note.");
  expect(team.notes()).toHaveLength(notes + 1);
});

it("offers its methods when a conversation is handed over with no request", async () => {
  const { intercom } = team;
  const id = intercom.data.conversations[1].id;
  for (const text of ["@Knack can you take this one?", "@Knack explain an invoice change"]) {
    const note = intercom.addTeammateNote(id, "maya@team.example", text);
    await intercom.deliver(`${team.url}/intercom/webhook`, intercom.webhookFor(id, note));
    await team.settle();
  }
  const [question, answer] = team.notes().slice(-2);
  expect(question).toMatch(/Account brief.*Explain an invoice change/s);
  expect(answer).toContain("Harbor: Invoice RB27MW-0011");
});

it.each([
  ["it's Juniper Labs", /^Corrected answer\s+Juniper Labs/],
  ["the month, October", /^Corrected answer\s+Harbor: Invoice RB27MW-0010/],
  ["one sec", /^What is wrong with it/],
  ["the proration", /^What is wrong with it/],
])("reads %j after it asked what is wrong", async (reply, expected) => {
  const thread = await team.ask(HARBOR);
  await thread.reply("that's wrong");
  await thread.reply(reply);
  expect(thread.lastReply()).toMatch(expected);
});

it("writes the note again on a contact where it had taken it back", async () => {
  const thread = await team.ask(`${HARBOR} Leave a note.`);
  const harbor = team.intercom.notes.at(-1).contactId;
  await thread.reply("Wrong customer, I meant Juniper Labs");
  await thread.reply("Sorry, I meant Harbor");
  expect(team.intercom.notes.findLast(({ contactId }) => contactId === harbor).body).toContain("+$300.00");
});

it("takes an answer and a correction in a DM, outside their thread", async () => {
  await team.dm(UNKNOWN);
  expect((await team.dm("Harbor")).lastReply()).toMatch(/^Harbor: /);
  expect((await team.dm("plan=300 credits=-75")).lastReply()).toContain("Those are my figures too");
  expect((await team.dm("Why did Juniper Labs' invoice go up?")).lastReply()).toMatch(/^Juniper Labs: /);
});

it("does not settle on a first name when the company beside it is unknown", async () => {
  const notes = team.notes().length;
  const thread = await team.ask("Theo from Initech is asking why their invoice went up. Leave a note.");
  expect(thread.lastReply()).toContain('I found nobody in Intercom or Stripe for "Initech"');
  expect(team.notes()).toHaveLength(notes);
  expect((await team.ask("Theo is asking why their invoice went up")).lastReply()).toMatch(/^Harbor: /);
});
