import { deepEqual, equal, match } from "node:assert/strict";
import { AS_PAIRS } from "../../support/revisions.ts";
import { ACME, HARBOR, JUNIPER } from "../../support/team.ts";

export const KEY = "a-key-for-tests-and-nothing-else";

/** Plays the story on a team whose model has the good revision scripted, and leaves a confirmed case and some memory. */
export async function teach(team) {
  await (await team.ask(ACME)).reply(AS_PAIRS);
  await (await team.ask(JUNIPER)).click("Looks right");
  await team.ask("remember that Globex pays by wire");
  await team.dm("remember that refunds above the usual amount need a second pair of eyes");
}

/** What `teach` leaves behind is in use: both lessons, a fact and a note. */
export async function assertTaught(team) {
  const searches = team.searches();
  const harbor = await team.ask(HARBOR);
  deepEqual(await harbor.figures(), { plan: 30_000, credits: -7500 });
  // Version 4 is version 3 with a later release of the folder merged in.
  match(harbor.text(), /billing-support v[34] /);
  equal(team.searches(), searches);
  match((await team.ask("what do you know about Globex?")).text(), /pays by wire/);
  match((await team.dm("what do you know about refunds?")).text(), /second pair of eyes/);
}

/** Every record of every table, by table and id. Reading one validates it. */
export async function contentsOf({ knack, memory }) {
  const tables = Object.entries({ ...knack.store, ...memory.tables }).filter(([, table]) => table.scan);
  const entries = tables.map(async ([name, table]) => [name, Object.fromEntries(await Array.fromAsync(table.scan()))]);
  return Object.fromEntries(await Promise.all(entries));
}
