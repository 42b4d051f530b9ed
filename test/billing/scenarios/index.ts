// A scenario is a small Stripe and Intercom, a request, and what must come of it. All of them run as tests, and those
// that are not `isTestOnly` are also the shipped method's cases. Wording (`says`, `asks`, `stops`) is only ever tested
// here, since a case must not bind it.
import { sumOf } from "../../../src/method/report.ts";
import { CONTACT_ID, contactFor, runBilling } from "../world.ts";
import { adjustmentScenarios } from "./adjustments.ts";
import { choosingScenarios } from "./choosing.ts";
import { customerScenarios } from "./customers.ts";
import { lineScenarios } from "./lines.ts";
import { customer } from "./records.ts";

export const scenarios = { ...lineScenarios, ...adjustmentScenarios, ...choosingScenarios, ...customerScenarios };

export function play(sandbox, scenario) {
  const { invoices, balanceTransactions, customers = [customer], inputs, timeZone } = scenario;
  const { contacts = [contactFor(customer)], companies = [], conversations = [] } = scenario;
  return runBilling(sandbox, {
    stripe: { customers, invoices, balanceTransactions },
    intercom: { contacts, companies, conversations },
    inputs: { customer: [customer.name], ...inputs },
    timeZone,
  });
}

/** The case's expectations, from the scenario alone. */
export function expectationsOf({ figures, unexplained = 0, asks, stops, choices, calls, hasNote = true }) {
  if (stops || choices) return { status: stops ? "failed" : "asked", writes: [], ...(calls && { calls }) };
  const assert = [{ that: "!(report.figures[?amount != `0` && !cites])", otherwise: "a figure cites no field" }];
  if (asks) assert.push({ that: "report.openQuestions", otherwise: "there is no open question" });
  return {
    figures,
    noOtherFigures: true,
    total: sumOf(figures) + unexplained,
    unexplained,
    ...(calls && { calls }),
    writes: hasNote ? [{ tool: "intercom.contacts.addNote", args: { contactId: CONTACT_ID } }] : [],
    assert,
  };
}
