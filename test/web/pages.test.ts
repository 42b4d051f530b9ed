import { describe, expect, it } from "vitest";
import { LATE, startCarrierTeam } from "../new-work/support.ts";
import { GOOD, MEMORISES_AMOUNT, revision } from "../support/revisions.ts";
import { ACME, HARBOR, MAYA, OLIVE, SAM, startTeam } from "../support/team.ts";
import { FIGURES, METHOD, proposeEdit, setScope, signIn } from "./support.ts";

const verdictsOf = async (team) => {
  const all = await team.knack.store.verdicts.list();
  return { rejected: all.find(({ state }) => state === "rejected"), promoted: all.at(-1) };
};

it("tells the story: the wasted calls, the correction, the gate's verdicts and the better method", async () => {
  await using team = await startTeam({ replies: { revise_method: [MEMORISES_AMOUNT, GOOD] } });
  const acme = await team.ask(ACME);
  await acme.reply(FIGURES, SAM);
  const harbor = await team.ask(HARBOR);
  const maya = await signIn(team, MAYA);
  const textAt = async (path) => (await maya.get(path)).text;

  const [first, corrected] = await acme.runs();
  const wasteful = await textAt(`/runs/${first.id}`);
  expect(wasteful).toContain("Do not pass these figures on");
  expect(wasteful.match(/(?<=Wasted )\S+/g)).toEqual([
    "stripe.customers.search",
    "stripe.invoices.list",
    "stripe.invoices.list",
  ]);
  expect(wasteful).not.toContain("Wasted stripe.invoices.list cus_Qa81kTzAcme01");
  expect(await textAt(`/runs/${corrected.id}`)).toMatch(/Before \$1,200\.00 .*Seats \+\$240\.00 .*After \$1,680\.00/);
  const reused = await textAt(`/runs/${(await harbor.run()).id}`);
  expect(reused).toMatch(/The internal note: sent.*Plan \+\$300\.00 Credits −\$75\.00 After/);
  expect(reused).not.toContain("Wasted");

  const method = await textAt(`/methods/${METHOD}`);
  expect(method).toMatch(new RegExp(`v3 · A fix In use .*Sam: ${FIGURES}.*Changes to explain\\.js.*v2 · A shortcut`));
  for (const { about } of (await team.edition()).version.recipe.steps) expect(method).toContain(about);
  expect(method).toContain("Expects: Seats +$240.00");
  expect(maya.page.forms.map(({ text }) => text)).toEqual(["Sign out"]);

  const { rejected, promoted } = await verdictsOf(team);
  expect(await textAt(`/candidates/${promoted.id}`)).toMatch(
    /Fail seats: expected \+\$240\.00, got \+\$480\.00 .*? Pass/,
  );
  expect(await textAt(`/candidates/${rejected.id}`)).toMatch(/Rejected.*Has memorised no customer .*? Fail/);
  expect(await textAt("/learning")).toContain("2026-11-02 2 0.5 3.5 0");
  expect((await maya.get("/runs/run_none")).status).toBe(404);
});

it("shows the shipped methods, and warns of an answer whose method has an open correction", async () => {
  await using team = await startTeam({ methods: "shipped" });
  await (await team.ask(ACME)).reply("seats=360 proration=120");
  const run = await (await team.ask(HARBOR)).run();
  const olive = await signIn(team, OLIVE);
  for (const { profile } of await team.knack.store.methods.list())
    expect((await olive.get(`/methods/${profile.id}`)).text).toContain(profile.title);
  await olive.get("/");
  await olive.press("Agree");
  await team.settle();
  expect((await olive.get(`/runs/${run.id}`)).text).toContain("open correction that it does not pass yet");
});

it("keeps people's, customers' and models' text as text", async () => {
  const odd = `<img src=x onerror="alert('&')">`;
  const twisted = { ...revision(`figures[0].label = ${JSON.stringify(odd)};`), explanation: odd };
  await using team = await startTeam({ replies: { revise_method: [twisted] } });
  team.slack.data.users.find(({ id }) => id === MAYA).real_name = odd;
  const thread = await team.ask(`${ACME} ${odd}`);
  await thread.reply(FIGURES);
  const maya = await signIn(team, MAYA);
  const { promoted } = await verdictsOf(team);
  for (const path of [
    "/",
    "/runs",
    `/runs/${(await thread.run()).id}`,
    `/methods/${METHOD}`,
    `/candidates/${promoted.id}`,
  ]) {
    const { markup, text } = await maya.get(path);
    expect(markup).not.toContain("<img src=x");
    expect(text).toContain(odd);
  }
});

describe("each person sees only what is theirs to see", () => {
  it("keeps a DM's run, case, reason and rejected code from everyone else, owners too", async () => {
    await using team = await startTeam({ replies: { revise_method: [MEMORISES_AMOUNT, GOOD] } });
    const thread = await team.dm(ACME);
    await thread.reply(FIGURES);
    const [maya, olive] = [await signIn(team, MAYA), await signIn(team, OLIVE)];
    const { rejected, promoted } = await verdictsOf(team);
    const paths = [
      "/",
      "/runs",
      "/methods",
      "/learning",
      `/methods/${METHOD}/checks`,
      `/methods/${METHOD}`,
      `/candidates/${rejected.id}`,
      `/candidates/${promoted.id}`,
    ];
    const allThat = async (browser) => (await Array.fromAsync(paths, browser.get)).map(({ markup }) => markup).join();
    const [hers, others] = [await allThat(maya), await allThat(olive)];
    const { id } = (await thread.runs())[0];
    for (const secret of ["Acme", "$240", "48000", "Maya", GOOD.explanation, id]) {
      expect(hers).toContain(secret);
      expect(others).not.toContain(secret);
    }
    expect(others).toContain("A private case");
    expect((await olive.get(`/runs/${id}`)).status).toBe(404);
  });

  it("shows a private channel's run to its members alone", async () => {
    await using team = await startTeam();
    const { id } = await (await team.ask(ACME, { channel: "C0PRIVATE" })).run();
    expect((await (await signIn(team, OLIVE)).get(`/runs/${id}`)).status).toBe(200);
    expect((await (await signIn(team, SAM)).get(`/runs/${id}`)).status).toBe(404);
  });

  it("shows a method that was taught in a DM to its teacher alone, and what the agent loop cost", async () => {
    await using team = await startCarrierTeam();
    await (await team.dm(LATE)).click("Looks right");
    const [maya, olive] = [await signIn(team, MAYA), await signIn(team, OLIVE)];
    expect((await maya.get("/methods/late-parcels")).text).toContain("carrier.list_parcels");
    expect((await maya.get("/learning")).text).toMatch(/no method fitted.*2026-11-02 1 0 2 [1-9]\d\d/);
    expect((await olive.get("/methods/late-parcels")).status).toBe(404);
    expect((await olive.get("/")).text + (await olive.get("/methods")).text).not.toContain("parcels");
  });

  it("keeps what a tool gave from those outside the tool's own scope", async () => {
    await using team = await startCarrierTeam({ server: { scope: { userGroups: ["S0BILLING"] } } });
    const { id } = await (await team.ask(LATE, { user: SAM })).run();
    expect((await (await signIn(team, SAM)).get(`/runs/${id}`)).text).toContain("acct_7Hq2Lm");
    expect((await (await signIn(team, MAYA)).get(`/runs/${id}`)).text).not.toContain("acct_7Hq2Lm");
  });

  it("shows a method, its runs and its candidates to those in its scope, and to its owners", async () => {
    await using team = await startTeam();
    const run = await (await team.ask(ACME)).run();
    const paths = [`/methods/${METHOD}`, `/runs/${run.id}`, `/candidates/${(await verdictsOf(team)).promoted.id}`];
    const browsers = { maya: await signIn(team, MAYA), sam: await signIn(team, SAM), olive: await signIn(team, OLIVE) };
    const open = { channels: [], userGroups: [], intercomTeams: [], owners: [] };
    const supportTeam = String(team.intercom.data.admins[1].team_ids[0]);
    for (const [scope, allowed] of [
      [{ userGroups: ["S0BILLING"] }, ["sam", "olive"]],
      [{ channels: ["C0PRIVATE"] }, ["maya", "olive"]],
      [{ intercomTeams: [supportTeam], owners: [SAM] }, ["maya", "sam"]],
    ]) {
      await setScope(team, { ...open, ...scope });
      for (const [name, browser] of Object.entries(browsers)) {
        const isAllowed = allowed.includes(name);
        for (const path of paths)
          expect((await browser.get(path)).status, `${name} ${path}`).toBe(isAllowed ? 200 : 404);
        for (const path of ["/", "/methods", "/runs", "/learning"])
          expect(/billing-support|invoice change/.test((await browser.get(path)).text)).toBe(isAllowed);
      }
    }
  });
});

it("lets an owner approve, roll back and retire a check, and nobody else", async () => {
  await using team = await startTeam();
  const verdict = await proposeEdit(team);
  const [sam, olive] = [await signIn(team, SAM), await signIn(team, OLIVE)];
  expect(sam.page.text).not.toContain("Waiting for you");
  const fields = { name: "approve", target: verdict.id, csrf: sam.page.forms[0].fields.csrf };
  expect((await sam.send("/act", { fields })).text).toContain(`Only an owner of ${METHOD}`);

  await olive.get(`/candidates/${verdict.id}`);
  expect((await olive.press("Approve")).text).toContain("checking it once more");
  await team.settle();
  expect(await team.version()).toBe(2);
  expect((await olive.get(`/methods/${METHOD}`)).text).not.toContain("checking it once more");
  expect((await olive.press("Roll back to v1")).text).toMatch(/v2 · An edit Undone/);
  expect((await olive.press("Retire")).text).toMatch(/The check is retired.*Set aside/);
  expect((await olive.press("Bring back")).text).not.toContain("Set aside");
  await olive.press("Retire the method");
  expect((await sam.get(`/methods/${METHOD}`)).status).toBe(404);
  await olive.press("Use it again");
  expect((await sam.get(`/methods/${METHOD}`)).status).toBe(200);
});

it("puts a doubt of the memory's to a teammate, and acts on the answer", async () => {
  await using team = await startTeam();
  await team.ask("remember that Refunds take 5 days");
  await team.ask("remember that Refunds take 10 days", { user: SAM });
  const olive = await signIn(team, OLIVE);
  expect((await olive.get("/learning")).text).toMatch(/Believe the newer\?.*5 days.*10 days/);
  expect((await olive.press("Yes")).text).toContain("Nothing waits for review");
  expect((await team.ask("what do you know about refunds?")).text()).not.toContain("5 days");
});
