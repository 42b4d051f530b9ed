import { expect, it } from "vitest";
import { exportFolder } from "../../src/manage/export.ts";
import { recipeFiles } from "../../src/method/files.ts";
import { reading } from "../support/revisions.ts";
import { MAYA, OLIVE, SAM } from "../support/team.ts";
import {
  answer,
  call,
  GIVING_UP,
  HARBOR_LATE,
  LATE,
  lateScript,
  lookUps,
  revision,
  startCarrierTeam,
} from "./support.ts";

const textOf = async (team, id = "late-parcels") =>
  Object.values(recipeFiles((await team.edition(id)).version.recipe)).join("\n");

async function taught(team, text = LATE) {
  const thread = await team.ask(text);
  await thread.click("Looks right");
  return thread;
}

it("learns a task over an MCP server from one confirmed answer, and does it for another customer with no model", async () => {
  const turns = [call("carrier.list_depots"), ...lookUps(), answer()];
  await using team = await startCarrierTeam({ turns, env: { KNACK_MODEL_REVIEW: "on" } });
  const thread = await team.ask(LATE);
  expect(thread.lastReply()).toMatch(/Unchecked[^]*Acme Inc has 2 late, sent for \$33\.50/);

  await thread.click("Looks right");
  expect(thread.lastReply()).toContain("Learned: late-parcels v1");
  const [verdict] = await team.knack.store.verdicts.list({ method_id: "late-parcels" });
  expect(verdict.rows).toContainEqual(
    expect.objectContaining({ aspect: "disguise", after: "pass", checkId: verdict.candidate.targetCheckId }),
  );
  expect(await textOf(team)).not.toMatch(/acme|acct_|list_depots/i);
  expect(JSON.stringify((await team.edition("late-parcels")).method.profile)).not.toContain("Acme");

  // A model reviews the answers of a provisional version only until a teammate has vouched for it.
  expect(await team.edition("late-parcels")).toMatchObject({ isProvisional: true, isConfirmed: true });

  const [asked, called] = [team.model.asked.length, team.carrier.calls().length];
  const next = await team.ask(HARBOR_LATE, { user: SAM });
  expect(next.lastReply()).toContain("Harbor has 3 late, sent for $36.50");
  expect(next.lastReply()).not.toContain("Unchecked");
  expect(team.carrier.calls().slice(called)).toEqual(["find_account", "list_parcels"]);
  expect(team.model.asked).toHaveLength(asked);

  team.model.replies.route = () => ({
    methodId: "late-parcels",
    inputs: [{ name: "customer", value: "Juniper Labs" }],
  });
  expect(await (await team.ask("juniper labs: anything stuck in the post")).figures()).toEqual({
    late: 1,
    postage: 1500,
  });
  expect(team.model.asked).toHaveLength(asked + 1);
});

it("asks, and never guesses, when the next name matches two accounts or none", async () => {
  await using team = await startCarrierTeam();
  await taught(team);
  const two = await team.ask("How many of Juniper's parcels are late?");
  expect(two.lastReply()).toContain("I found 2 matches");
  await two.click("Juniper Foods");
  expect(two.lastReply()).toContain("Juniper Foods has 0 late");
  team.model.replies.route = () => ({ methodId: "late-parcels", inputs: [{ name: "customer", value: "Globex" }] });
  expect((await team.ask("How many of Globex's parcels are late?")).lastReply()).toContain(
    "could not find that customer",
  );
});

it("keeps a method where it was taught until an owner opens it, and keeps the private request and case private", async () => {
  await using team = await startCarrierTeam();
  const thread = await team.dm(`Between us, they are about to be dropped. ${LATE}`);
  await thread.click("Looks right");
  expect(await (await team.dm(HARBOR_LATE)).figures()).toMatchObject({ late: 3 });
  team.model.replies.tools = () => call("knack.decline", { reason: "No." });
  expect((await (await team.ask(HARBOR_LATE)).run()).method).toBeNull();

  const widen = {
    key: "k",
    from: { id: MAYA, name: "Maya" },
    place: { surface: "slack", channel: "D", thread: null },
    audience: "team",
  };
  expect(await team.app.inbox.press({ ...widen, name: "widen", target: "late-parcels" })).toMatchObject({
    kind: "failure",
  });
  await team.clickInDm(OLIVE, "Open to the team");
  expect(await (await team.ask(HARBOR_LATE, { user: SAM, channel: "C0GENERAL" })).figures()).toMatchObject({ late: 3 });

  const edition = await team.edition("late-parcels");
  const { files, withheld } = await exportFolder(team.knack, edition);
  expect(withheld).toBe(1);
  const exposed = [edition, files, team.slack.dms(OLIVE), team.model.askedFor("describe_method")];
  expect(JSON.stringify(exposed)).not.toMatch(/dropped|Acme|33\.50|3350/);
});

it("still answers, by the agent loop, wherever the taught method is not open", async () => {
  await using team = await startCarrierTeam({ turns: [...lookUps(), answer(), ...lookUps(), answer()] });
  await taught(team);
  const inDm = await team.dm(LATE);
  expect(inDm.lastReply()).toMatch(/Unchecked[^]*Acme Inc has 2 late/);
  expect((await inDm.run()).method).toBeNull();
});

it("leaves to the agent loop what only resembles a taught method, once the model has chosen none", async () => {
  await using team = await startCarrierTeam();
  await taught(team);
  team.model.replies.tools = () => call("knack.decline", { reason: "The carrier cannot do that." });
  for (const text of ["How many of Harbor's late parcels were insured?", "How many of their parcels are late?"]) {
    const routed = team.model.askedFor("route").length;
    expect((await team.ask(text)).lastReply()).toContain("The carrier cannot do that.");
    expect(team.model.askedFor("route")).toHaveLength(routed + 1);
  }
});

it("makes a method of a corrected answer, turns down one that memorises it, and retires it on withdrawal", async () => {
  const memorised = lateScript().replace(
    "amount: late.length",
    'amount: findAccount.accounts[0].id.endsWith("Lm") ? 3 : late.length',
  );
  const replies = {
    revise_method: [revision({ "answer.js": memorised }), revision({ "answer.js": lateScript(["late", "lost"]) })],
  };
  await using team = await startCarrierTeam({ replies });
  const thread = await team.ask(LATE);
  await thread.correctByForm({ Late: "3", Postage: "" });
  expect(team.model.askedFor("revise_method")[1].text).toContain("It memorises a customer");
  expect(thread.lastReply()).toMatch(/Corrected answer[^]*Acme Inc has 3 late/);
  expect(await (await team.ask(HARBOR_LATE)).figures()).toMatchObject({ late: 5 });

  await thread.click("Withdraw");
  expect((await team.edition("late-parcels")).method.isRetired).toBe(true);
  expect(thread.lastReply()).toMatch(/Unchecked[^]*Acme Inc has 2 late/);
});

it("posts the teammate's figures when no method passes, and its own again when they withdraw", async () => {
  await using team = await startCarrierTeam({ replies: { revise_method: [GIVING_UP] } });
  const thread = await team.ask(LATE);
  await thread.reply("late=7");
  expect(thread.text()).toContain("I could not make a method of that answer");
  expect(thread.lastReply()).toContain("These figures are Maya's");
  expect(await team.knack.store.methods.get("late-parcels")).toBeUndefined();
  await thread.click("Withdraw");
  expect(await thread.figures()).toMatchObject({ late: 2 });
});

it("does the task again when the agent loop took the wrong customer", async () => {
  const again = [
    call("carrier.find_account", { name: "Harbor" }),
    call("carrier.list_parcels", { account_id: "acct_9Zr4Tb" }),
  ];
  const replies = { read_reply: [reading("wrong_input")] };
  await using team = await startCarrierTeam({ turns: [...lookUps(), answer(), ...again, answer()], replies });
  const thread = await team.ask(LATE);
  await thread.reply("Sorry, I meant Harbor");
  expect(thread.text()).toMatch(/Superseded[^]*Harbor has 3 late/);
});

it("keeps a call for each item, and the script that picked one record out of several", async () => {
  const heaviest =
    "export default ({ listParcels }) => listParcels.parcels.toSorted((a, b) => b.weight - a.weight)[0];";
  const script = `export default ({ track, track2 }) => ({ summary: "Scans so far.", figures: [
    { key: "heaviest", label: "Heaviest", amount: track.scans, cites: [track.id + ".scans"] },
    { key: "lost", label: "Lost", amount: track2.reduce((sum, { scans }) => sum + scans, 0), cites: track2.map(({ id }) => id + ".scans") },
  ] });`;
  const turns = [
    ...lookUps(),
    call("knack.calculate", { script: heaviest, uses: ["listParcels"] }),
    call("carrier.track", { parcel_id: "pcl_A1x002" }),
    call("knack.each", {
      tool: "carrier.track",
      each: "steps.listParcels.parcels[?status == 'lost']",
      args: { parcel_id: "item.id" },
    }),
    answer(script, { uses: ["track", "track2"], figures: { heaviest: "Heaviest", lost: "Lost" } }),
  ];
  await using team = await startCarrierTeam({ turns });
  expect(await (await taught(team)).figures()).toEqual({ heaviest: 3, lost: 5 });
  expect(await (await team.ask(HARBOR_LATE)).figures()).toEqual({ heaviest: 4, lost: 11 });
});

it.each([
  [
    "a record picked by judgement",
    LATE,
    [call("carrier.track", { parcel_id: "pcl_A1x002" })],
    lateScript(),
    "is written down, and must be found",
  ],
  ["a month that nothing reads", "How many of Acme's parcels were late in October?", [], lateScript(), "inputs.month"],
  [
    "a number from the request",
    "How many of Acme's parcels over 3 kg are late?",
    [],
    lateScript().replace("({ status }) =>", "({ status, weight }) => weight > 3 &&"),
    "inputs.number",
  ],
  ["the customer's name", LATE, [], lateScript().replace("${findAccount.accounts[0].name}", "Acme"), "inputs.customer"],
])("makes no method that would repeat %s for everyone", async (_what, text, extra, script, fault) => {
  const uses = ["findAccount", "listParcels", ...extra.map(() => "track")];
  const turns = [...lookUps(), ...extra, answer(script, { uses })];
  await using team = await startCarrierTeam({ turns, replies: { revise_method: [GIVING_UP] } });
  expect((await taught(team, text)).lastReply()).toContain("I could not make a method");
  expect(team.model.askedFor("revise_method")[0].text).toMatch(new RegExp(`rejected.\\n.*${fault}`));
  expect(await team.knack.store.methods.get("late-parcels")).toBeUndefined();
});

it("names the setting that it needs to check an MCP tool's money", async () => {
  await using team = await startCarrierTeam({ server: { fields: { money: [] } } });
  expect((await taught(team)).lastReply()).toContain('"amount" of carrier.list_parcels is listed under fields.money');
});

it("asks an owner about a taught write, which then keeps its click", async () => {
  const turns = [...lookUps(), call("carrier.open_claim", { account_id: "acct_7Hq2Lm" }), answer()];
  await using team = await startCarrierTeam({ turns });
  expect((await taught(team)).lastReply()).toContain("carrier.open_claim");
  await team.clickInDm(OLIVE, "Approve");
  expect(team.carrier.data.claims).toEqual([]);
  const thread = await team.ask(HARBOR_LATE);
  expect(team.carrier.data.claims).toEqual([]);
  await thread.click("Go ahead");
  expect(team.carrier.data.claims).toEqual([{ account_id: "acct_9Zr4Tb" }]);
});

it("learns a task over Intercom and Stripe, with its note", async () => {
  const script = `export default ({ contactsFind, subscriptionsList }) => ({
    summary: "Subscriptions of " + contactsFind.matches[0].name,
    figures: [{ key: "live", label: "Live", amount: subscriptionsList.subscriptions.filter(({ status }) => status === "active").length }],
  });`;
  const turns = ({ messages }) => {
    const [found] = messages.filter(({ role }) => role === "tool").map(({ content }) => JSON.parse(content).result);
    return [
      call("intercom.contacts.find", { candidates: ["Acme"] }),
      call("stripe.subscriptions.list", { customer: "cus_Qa81kTzAcme01" }),
      call("intercom.contacts.addNote", { contactId: found?.matches[0].contact.id }),
      answer(script, {
        uses: ["contactsFind", "subscriptionsList"],
        figures: { live: "Live" },
        name: "acme-live-subscriptions",
      }),
    ][messages.length / 2 - 1];
  };
  const description = {
    title: "Live subscriptions",
    description: "Counts them.",
    examples: ["Count the live subscriptions of Northwind"],
    declines: [],
  };
  await using team = await startCarrierTeam({ turns, replies: { describe_method: [description] } });
  const thread = await taught(team, "Count Acme's live subscriptions and leave a note.");
  expect(thread.lastReply()).toContain("Learned: live-subscriptions v1");
  expect(team.notes()).toEqual([]);

  expect((await team.ask("Count Harbor's live subscriptions and leave a note.")).lastReply()).toContain(
    "Subscriptions of Harbor",
  );
  expect(team.stripe.requests.some(({ url }) => url.search.includes("cus_Rb27mWxHarb02"))).toBe(true);
  expect(team.notes()).toEqual([expect.stringContaining("Subscriptions of Harbor")]);
});
