import { expect, it, vi } from "vitest";
import { demoIntercomData } from "../../src/demo/intercom/index.ts";
import { APPROVE, approve, decline, promoteApproved, retireCheck } from "../../src/learn/decisions.ts";
import { LEARN } from "../../src/learn/follow-up.ts";
import { learnFrom } from "../../src/learn/learn.ts";
import { OPERATOR_AS_OWNER, visibilityOf } from "../../src/library/scope.ts";
import { mergeMethods } from "../../src/manage/methods.ts";
import { describeAccess } from "../../src/manage/scope.ts";
import { MAYA, OLIVE } from "../support/team.ts";
import { propose, startWithMethod } from "./folders.ts";
import { LATE, lateScript, revision } from "./support.ts";

const MENDED = revision({ "answer.js": lateScript(["late", "lost"]) });
const LAST_TRY = { number: 5, isLast: true };

async function withWaitingFix() {
  const team = await startWithMethod({ approval: true }, { replies: { revise_method: [MENDED] } });
  await (await team.ask(LATE)).reply("late=3");
  const [waiting] = await team.knack.store.verdicts.list({ state: "waiting" });
  return Object.assign(team, { waiting, olive: await team.app.members.person(OLIVE) });
}

it("refuses to decline a change that an owner has just approved", async () => {
  await using team = await withWaitingFix();
  await approve(team.knack, team.waiting.id, team.olive);
  await expect(decline(team.knack, team.waiting.id, OPERATOR_AS_OWNER)).rejects.toThrow("decided already");
  await team.settle();
  expect(await team.version("late-parcels")).toBe(2);
});

it("asks again when an approved change could not be checked, and promotes it on the next click", async () => {
  await using team = await withWaitingFix();
  const { queue } = team.knack.store;
  const add = queue.add.bind(queue);
  const heldBack = vi
    .spyOn(queue, "add")
    .mockImplementation(async (kind, ...rest) => kind === APPROVE || add(kind, ...rest));
  await team.clickInDm(OLIVE, "Approve");
  heldBack.mockRestore();
  vi.spyOn(team.knack.store.checks, "list").mockRejectedValueOnce(new Error("The disk is full."));
  await expect(promoteApproved(team.knack, { verdictId: team.waiting.id, ownerId: OLIVE }, LAST_TRY)).rejects.toThrow(
    "disk",
  );
  await team.settle();
  expect(team.slack.dms(OLIVE).at(-1).text).toContain("Please approve it again");
  await team.clickInDm(OLIVE, "Approve");
  expect(await team.version("late-parcels")).toBe(2);
});

it("does not take up a correction again when its waiting revision is approved after its check was retired", async () => {
  await using team = await withWaitingFix();
  await retireCheck(team.knack, team.waiting.candidate.targetCheckId, team.olive);
  expect(await team.press(OLIVE, "approve", team.waiting.id)).toContain("Out of date");
  expect(await team.version("late-parcels")).toBe(1);
  expect(team.model.askedFor("revise_method")).toHaveLength(1);
});

it("lifts the dispute when an owner retires a correction's check while it is being learned", async () => {
  await using team = await startWithMethod();
  team.model.replies.revise_method = async () => {
    const [{ checkId }] = await team.knack.store.observations.list({ state: "learning" });
    await retireCheck(team.knack, checkId, OPERATOR_AS_OWNER);
    return MENDED;
  };
  const thread = await team.ask(LATE);
  await thread.reply("late=3");
  expect((await thread.run()).standing).toBe("unreviewed");
  expect(await team.knack.store.observations.count({ state: "learning" })).toBe(0);
});

it("posts the teammate's figures when learning fails for a cause that nobody foresaw", async () => {
  await using team = await startWithMethod();
  const thread = await team.ask(LATE);
  vi.spyOn(team.knack.model, "ask").mockRejectedValue(new TypeError("A slip."));
  // The job is held back, so that its last try can be made at once.
  const { queue, observations } = team.knack.store;
  const add = queue.add.bind(queue);
  vi.spyOn(queue, "add").mockImplementation(async (kind, ...rest) => kind === LEARN || add(kind, ...rest));
  await thread.reply("late=3");
  await learnFrom(team.knack, (await observations.list({ state: "learning" }))[0].id, LAST_TRY);
  await team.settle();
  expect(thread.text()).toMatch(/went wrong on my side[^]*These figures are Maya's/);
});

it("shows a method that is limited to Intercom to a teammate who is in no team there", async () => {
  const intercom = demoIntercomData();
  for (const admin of intercom.admins) admin.team_ids = [];
  await using team = await startWithMethod({ scope: { channels: ["intercom"] } }, { data: { intercom } });
  const { members } = team.app;
  const maya = await members.person(MAYA);
  const users = async () => {
    const { method } = await team.edition("late-parcels");
    return (await describeAccess(method, { policy: team.knack.policy, members }, maya)).users;
  };
  expect((await visibilityOf(team.knack, members, maya)).method("late-parcels")).toBeDefined();
  expect(await users()).toBe("everyone in Intercom");
  await propose(team, { scope: { channels: ["terminal"] } });
  expect(await users()).toBe("the command line alone");
});

it("shuts nobody out by a merge", async () => {
  await using team = await startWithMethod({ scope: { channels: ["C0SUPPORT"] } });
  await propose(team, { id: "everywhere" });
  await propose(team, { id: "in-intercom", scope: { intercomTeams: ["7"] } });
  const merge = (id) => mergeMethods(team.knack, id, "late-parcels", OPERATOR_AS_OWNER);
  await expect(merge("everywhere")).rejects.toThrow("Widen its scope first");
  await merge("in-intercom");
  const { method } = await team.edition("late-parcels");
  expect(method.profile.scope).toMatchObject({ channels: ["C0SUPPORT"], intercomTeams: ["7"] });
});
