import { stringify } from "yaml";
import { proposeFolder } from "../../src/manage/folders.ts";
import { OPERATOR_AS_OWNER } from "../../src/library/scope.ts";
import { loadFolder } from "../../src/method/folder.ts";
import { DESCRIPTION, lateScript, startCarrierTeam, tempFiles } from "./support.ts";

const { examples, declines, ...words } = DESCRIPTION;

export const RECIPE = {
  inputs: { customer: { description: "The customer.", type: "candidates", from: ["name"], required: true } },
  figures: { late: "Late", postage: "Postage" },
  steps: [
    { id: "findAccount", tool: "carrier.find_account", args: { name: "inputs.customer[0]" } },
    { id: "listParcels", tool: "carrier.list_parcels", args: { account_id: "steps.findAccount.accounts[0].id" } },
    { id: "answer", script: "answer.js", args: { findAccount: "steps.findAccount", listParcels: "steps.listParcels" } },
  ],
  report: "steps.answer",
};

/** With a note on the customer's Intercom contact. */
export const NOTING = {
  steps: [
    { id: "who", tool: "intercom.contacts.find", args: { candidates: "inputs.customer" }, confirms: "customer" },
    ...RECIPE.steps,
    {
      id: "note",
      tool: "intercom.contacts.addNote",
      args: { contactId: "steps.who.contact.id", report: "steps.answer" },
    },
  ],
};

/** Sends a folder for the late-parcels method through the gate, as an owner's edit. */
export async function propose(team, { script = lateScript(), ...fields } = {}) {
  const method = { format: 1, id: "late-parcels", ...words, routing: { examples, declines }, ...RECIPE, ...fields };
  await using files = await tempFiles({
    "method.yaml": stringify(method, { aliasDuplicateObjects: false }),
    "answer.js": script,
  });
  const verdict = await proposeFolder(
    team.knack,
    await loadFolder(files.dir, team.knack.tools),
    OPERATOR_AS_OWNER,
    "An edit.",
  );
  await team.settle();
  if (verdict.state !== "promoted") throw new Error(verdict.reasons.join(" "));
}

export async function startWithMethod(fields, options) {
  const team = await startCarrierTeam(options);
  await propose(team, fields);
  return team;
}
