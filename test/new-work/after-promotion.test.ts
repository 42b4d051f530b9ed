import { expect, it } from "vitest";
import { takeTask } from "../../src/work/take-task.ts";
import { MAYA, OLIVE } from "../support/team.ts";
import { signIn } from "../web/support.ts";
import { NOTING, propose, startWithMethod } from "./folders.ts";
import { GIVING_UP, HARBOR_LATE, LATE, lateScript, revision } from "./support.ts";

const WITH_LOST = lateScript(["late", "lost"]);
const JUNIPER_LATE = "How many of Juniper Labs' parcels are late?";
const ownersMail = (team) =>
  team.slack
    .dms(OLIVE)
    .map(({ text }) => text)
    .join("\n");

it("tells owners which earlier answers were wrong, and one click corrects each with a note", async () => {
  await using team = await startWithMethod(NOTING, {
    env: { KNACK_WRITES: "ask" },
    replies: { revise_method: [revision({ "answer.js": WITH_LOST })] },
  });
  const harbor = await team.ask(`${HARBOR_LATE} Leave a note.`);
  await harbor.click("Add note");
  const wrong = await harbor.run();
  const right = await (await team.ask(JUNIPER_LATE)).run();
  await (await team.ask(LATE)).reply("late=3");

  expect(ownersMail(team)).toMatch(
    /v2 shows that 1 earlier answer was wrong[^]*I said late 3, postage \$36.50. It is late 5, postage \$45.00/,
  );
  expect(ownersMail(team)).not.toContain(right.id);
  expect(team.notes()).toHaveLength(1);

  await team.clickInDm(OLIVE, `Correct ${wrong.id}`);
  expect(ownersMail(team)).toContain(`${wrong.id} has been corrected.`);
  await team.press(OLIVE, "put-right", wrong.id);
  expect(team.lastEphemeral(OLIVE)).toContain("added the correcting note");
  expect(team.notes()).toEqual([
    expect.any(String),
    expect.stringMatching(/Correction: this replaces[^]*Harbor has 5 late/),
  ]);
  expect(harbor.text()).toMatch(/Superseded[^]*Corrected answer[^]*Harbor has 5 late/);
});

it("covers every retained run of every older version, once, and names a private one only where it was given", async () => {
  await using team = await startWithMethod();
  const secret = await team.dm(LATE);
  await propose(team, { script: `${lateScript()}\n// The same again.` });
  const model = await team.knack.store.tasks.require((await (await team.ask(HARBOR_LATE)).run()).taskId);
  const place = { surface: "terminal", channel: "terminal", thread: null };
  for (let count = 0; count < 24; count++) await takeTask(team.knack, { ...model, id: `task_${count}`, place });
  await takeTask(team.knack, { ...model, id: "task_dry", place, isDryRun: true });

  await propose(team, { script: WITH_LOST });
  const buttons = () => team.slack.dms(OLIVE).flatMap((message) => message.buttons);
  expect(ownersMail(team)).toContain("26 earlier answers were wrong");
  expect(new Set(buttons()).size).toBe(25);
  const { id } = await secret.run();
  expect(ownersMail(team)).not.toMatch(new RegExp(`Acme|${id}`));
  await propose(team, { script: `${WITH_LOST}\n// The same again.` });
  expect(buttons()).toHaveLength(25);

  await secret.click(`Correct ${id}`, MAYA);
  expect(await secret.figures()).toMatchObject({ late: 3 });
});

/** Right for Acme, and cites a field that is not there for anyone with more parcels. */
const BRITTLE = WITH_LOST.replace("${id}.amount", '${id}.${late.length > 3 ? "price" : "amount"}');

it("rolls back a version that breaks an invariant which its parent keeps, tells everyone, and learns the lesson again", async () => {
  const revisions = [BRITTLE, BRITTLE, WITH_LOST].map((script) => revision({ "answer.js": script }));
  await using team = await startWithMethod({}, { replies: { revise_method: revisions } });
  const acme = await team.ask(LATE);
  await acme.reply("late=3");
  expect(await team.version("late-parcels")).toBe(2);

  const harbor = await team.ask(HARBOR_LATE);
  for (const text of [harbor.text(), acme.text(), ownersMail(team)])
    expect(text).toContain("late-parcels v2 broke an invariant that v1 keeps on the same records, so I rolled it back");
  expect((await harbor.runs()).map(({ status, method }) => [method.version, status])).toEqual([
    [2, "unconfirmed"],
    [3, "answered"],
  ]);
  expect(await harbor.figures()).toMatchObject({ late: 5 });
});

it("warns on the restored version's answers while the undone correction is still unmet", async () => {
  await using team = await startWithMethod(
    {},
    { replies: { revise_method: [revision({ "answer.js": BRITTLE }), GIVING_UP] } },
  );
  await (await team.ask(LATE)).reply("late=3");
  const harbor = await team.ask(HARBOR_LATE);
  expect(await team.version("late-parcels")).toBe(1);
  expect(harbor.lastReply()).toMatch(/open correction[^]*Harbor has 3 late/);
});

it("keeps a version whose parent breaks the invariant on those records too", async () => {
  await using team = await startWithMethod({ script: BRITTLE }, { replies: { revise_method: [GIVING_UP] } });
  await propose(team, { script: `${BRITTLE}\n// The same again.` });
  expect((await team.ask(HARBOR_LATE)).text()).not.toContain("rolled");
  expect(await team.version("late-parcels")).toBe(2);
});

async function withWrongAnswer(env) {
  const replies = { revise_method: [revision({ "answer.js": WITH_LOST }), GIVING_UP] };
  const team = await startWithMethod(NOTING, { replies, env });
  const harbor = await team.ask(HARBOR_LATE);
  const acme = await team.ask(LATE);
  await acme.reply("late=3");
  return Object.assign(team, { harbor, acme, wrong: await harbor.run() });
}

it("warns on an answer that a later version shows to be wrong, and keeps it out of notes and checks until that is undone", async () => {
  await using team = await withWrongAnswer();
  const { harbor, wrong } = team;
  const warning = "late-parcels v2 shows that this answer was wrong";
  expect(harbor.replies()[0].text).toContain(warning);
  expect(harbor.replies()[0].buttons).toEqual(["Post the corrected answer", "Correct this", "How did you get that?"]);
  expect((await (await signIn(team, MAYA)).get(`/runs/${wrong.id}`)).text).toContain(warning);
  for (const name of ["write", "confirm", "draft"]) {
    const press = { key: name, from: wrong.asker, place: wrong.place, audience: "team", name, target: wrong.id };
    expect((await team.app.inbox.press(press)).blocks[0].text).toContain("that answer was wrong");
  }
  expect(team.notes()).toEqual([]);

  await team.acme.click("Undo");
  expect(harbor.text()).not.toContain("was wrong");
  expect(harbor.replies()[0].buttons).toContain("Add note");
  expect(ownersMail(team)).not.toContain("v1 shows");
});

it("takes the old figures of such an answer as a correction of the later version", async () => {
  await using team = await withWrongAnswer();
  await team.harbor.reply("late=3");
  expect(team.harbor.text()).toMatch(/looking for a revision[^]*Nothing changed/);

  await team.ask(`${JUNIPER_LATE} Leave a note.`);
  expect(team.notes().at(-1)).toContain("open correction");
});

it("writes one correcting note when an owner and a teammate click at once", async () => {
  const replies = { revise_method: [revision({ "answer.js": WITH_LOST })] };
  await using team = await startWithMethod(NOTING, { replies });
  const harbor = await team.ask(`${HARBOR_LATE} Leave a note.`);
  await (await team.ask(LATE)).reply("late=3");
  const { id } = await harbor.run();
  await Promise.all([team.clickInDm(OLIVE, `Correct ${id}`), harbor.click("Post the corrected answer")]);
  expect(team.notes()).toHaveLength(2);
});

it("does not warn of an open correction on the very answer that meets it", async () => {
  await using team = await startWithMethod({}, { replies: { revise_method: [GIVING_UP] } });
  const thread = await team.ask(LATE);
  await thread.reply("late=3");
  await propose(team, { script: WITH_LOST });
  expect(thread.lastReply()).toContain("Corrected answer");
  expect(thread.lastReply()).not.toContain("open correction");
});
