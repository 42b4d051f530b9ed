// What people can do next, given what they have done so far. Each move goes through the real app.
import { join } from "node:path";
import { proposeFolder } from "../../../src/manage/folders.ts";
import { loadFolder } from "../../../src/method/folder.ts";
import { AS_PAIRS } from "../../support/revisions.ts";
import { ACME, FIRST_ATTEMPT, HARBOR, JUNIPER, MAYA, OLIVE, SAM } from "../../support/team.ts";
import { METHOD } from "../../web/support.ts";

const PEOPLE = [MAYA, SAM, OLIVE];
const OWNERS = [OLIVE];
const CORRECTIONS = { right: AS_PAIRS, rival: "seats=240 proration=120 credits=120", contradicted: "seats=777" };

const EDITS = {
  approval: ({ profile }) => ({ profile: { ...profile, approval: !profile.approval } }),
  routing: ({ profile }) => {
    const declines = [...profile.routing.declines, `Delete account ${profile.routing.declines.length}`];
    return { profile: { ...profile, routing: { ...profile.routing, declines } } };
  },
  scope: ({ profile }) => {
    const owners = profile.scope.owners.length > 0 ? [] : [OLIVE];
    return { profile: { ...profile, scope: { ...profile.scope, owners } } };
  },
};

async function propose(team, person, edit) {
  const { method, version } = await team.edition();
  const folder = await loadFolder(join(FIRST_ATTEMPT, METHOD), team.knack.tools);
  const edited = { ...folder, recipe: version.recipe, ...edit(method) };
  await proposeFolder(team.knack, edited, await team.app.members.person(person), "An edit.");
  await team.settle();
}

/** By kind: `{ by, target, play }`. A kind with no moves is not possible now. */
export function movesFor({ team, threads, model }, { lessons, checks, verdicts, lineage }) {
  const pressing = (name, people, targets) =>
    targets.flatMap(({ id }) => people.map((by) => ({ by, target: id, play: () => team.press(by, name, id) })));
  const asking = (ask) =>
    [ACME, ACME, HARBOR, JUNIPER].flatMap((text) =>
      [MAYA, SAM].map((by) => ({
        by,
        target: text.match(/Acme|Harbor|Juniper/)[0],
        play: async () => threads.push({ ...(await ask(text, by)), question: text, asker: by }),
      })),
    );
  const peopleIn = ({ at, asker }) => (at.channel.startsWith("D") ? [asker] : PEOPLE);
  const inThreads = (some, play) =>
    some.flatMap((thread) =>
      peopleIn(thread).map((by) => ({ by, target: `thread ${threads.indexOf(thread)}`, play: () => play(thread, by) })),
    );
  const offering = (label) => threads.filter(({ replies }) => replies().some(({ buttons }) => buttons.includes(label)));
  const clicking = (label) => inThreads(offering(label), (thread, by) => thread.click(label, by));
  const aboutAcme = threads.filter(({ question }) => question === ACME);
  const correcting = (text) => inThreads(aboutAcme, (thread, by) => thread.reply(text, by));
  const withState = (records, ...states) => records.filter(({ state }) => states.includes(state));
  const cases = checks.filter(({ origin }) => origin !== "folder");
  const corrections = lessons.filter(({ by, state }) => by && state !== "withdrawn");

  return {
    ask: asking((text, user) => team.ask(text, { user })),
    "ask in a DM": asking(team.dm),
    "correct rightly": correcting(CORRECTIONS.right),
    "correct with rival figures": correcting(CORRECTIONS.rival),
    "correct against the records": correcting(CORRECTIONS.contradicted),
    "correct against the records in a DM": inThreads(
      aboutAcme.filter(({ at }) => at.channel.startsWith("D")),
      (thread, by) => thread.reply(CORRECTIONS.contradicted, by),
    ),
    confirm: clicking("Looks right"),
    share: clicking("Share with the owners"),
    withdraw: corrections.flatMap((lesson) => pressing("withdraw", [lesson.by.id, MAYA], [lesson])),
    undo: clicking("Undo"),
    "roll back": pressing("undo", OWNERS, lineage.slice(0, -1).slice(0, 1)),
    retire: pressing("retire-check", OWNERS, withState(cases, "active")),
    "bring back": pressing("restore-check", OWNERS, withState(cases, "suspended", "retired")),
    propose: Object.entries(EDITS).flatMap(([target, edit]) =>
      [OLIVE, SAM].map((by) => ({ by, target, play: () => propose(team, by, edit) })),
    ),
    approve: pressing("approve", OWNERS, withState(verdicts, "waiting", "stale")),
    decline: pressing("decline", OWNERS, withState(verdicts, "waiting")),
    agree: pressing("agree", OWNERS, withState(lessons, "held")),
    dismiss: pressing("dismiss", OWNERS, withState(lessons, "held")),
    "approve without the right": pressing(
      "approve",
      [SAM],
      withState(verdicts, "waiting").filter(({ teacher }) => teacher?.id !== SAM),
    ),
    "agree without the right": pressing("agree", [SAM], withState(lessons, "held")),
    "retire without the right": pressing("retire-check", [SAM], withState(cases, "active")),
    "bring back without the right": pressing("restore-check", [SAM], withState(cases, "suspended", "retired")),
    restart: [{ play: () => team.restart().then(team.settle) }],
    "change what the model can do": [{ play: () => (model.canRevise = !model.canRevise) }],
  };
}

export const requireApproval = (team) => propose(team, OLIVE, EDITS.approval);
