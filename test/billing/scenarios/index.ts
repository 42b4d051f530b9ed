// A scenario is a small Stripe and Intercom, a request, and what must come of it. All of them run as tests, and those
// that are not `isTestOnly` are also the shipped method's cases. Wording (`says`, `replies`, `asks`, `stops`) is only ever
// tested here, since a case must not bind it. Of the reply and the arithmetic a case binds the amounts.
import { sumOf } from "../../../src/method/report.ts";
import { CONTACT_ID, contactFor, runBilling } from "../world.ts";
import { adjustmentScenarios } from "./adjustments.ts";
import { choosingScenarios } from "./choosing.ts";
import { customerScenarios } from "./customers.ts";
import { historyScenarios } from "./histories.ts";
import { lineScenarios } from "./lines.ts";
import { customer } from "./records.ts";

export const scenarios = {
  ...lineScenarios,
  ...historyScenarios,
  ...adjustmentScenarios,
  ...choosingScenarios,
  ...customerScenarios,
};

export function play(sandbox, scenario) {
  const { invoices, subscriptions, balanceTransactions, customers = [customer], inputs, timeZone } = scenario;
  const { contacts = [contactFor(customer)], companies = [], conversations = [] } = scenario;
  return runBilling(sandbox, {
    stripe: { customers, invoices, subscriptions, balanceTransactions },
    intercom: { contacts, companies, conversations },
    inputs: { customer: [customer.name], ...inputs },
    timeZone,
  });
}

/** The case's expectations, from the scenario alone. */
export function expectationsOf(scenario) {
  const { figures, findings, unexplained = 0, asks, stops, choices, calls, hasNote = true } = scenario;
  const { reply = "", arithmetic = [] } = scenario;
  if (stops || choices) return { status: stops ? "failed" : "asked", writes: [], ...(calls && { calls }) };
  const assert = [{ that: "!(report.figures[?amount != `0` && !cites])", otherwise: "a figure cites no field" }];
  if (asks) assert.push({ that: "report.openQuestions", otherwise: "there is no open question" });
  for (const amount of new Set(reply.match(/[$€]\d[\d,]*\.\d\d\b/g)?.slice(0, 2)))
    assert.push({ that: `contains(report.reply || '', '${amount}')`, otherwise: `the reply does not give ${amount}` });
  for (const step of arithmetic) {
    const that = `report.figures[].arithmetic[] | [?ends_with(text, '${step}')]`;
    assert.push({ that, otherwise: `the arithmetic lacks ${step}` });
  }
  return {
    figures,
    ...(findings && { findings }),
    noOtherFigures: true,
    total: sumOf(figures) + unexplained,
    unexplained,
    ...(calls && { calls }),
    writes: hasNote ? [{ tool: "intercom.contacts.addNote", args: { contactId: CONTACT_ID } }] : [],
    assert,
  };
}
