// What a model is told of scripts and reports. Every prompt takes it from here, so that none describes them otherwise.

export const SCRIPT_GUIDE = `A script is an ES module whose default export is a pure function from one object to JSON, \
with no I/O. From "knack" it may import formatMoney(minorUnits, currency, { signed }), formatDate and isoDate \
(unixSeconds, timeZone), and toMinorUnits(major, currency). To give no answer it returns { stop: "the reason" }.`;

export const CITING = `A field is cited as "<record id>.<path>" ("rec_1.parts[0].amount"), where a record is an object \
with an "id", or else with a field that its tool declares as an id. Otherwise cite from the top of a result: \
"tool.name.total", or "tool.name(<an argument's value>).total" for one of several calls.`;

export const REPORT_GUIDE = `A Report is plain text, and needs only its summary, one short sentence:
{ summary, total: { label, amount, currency, cites }, figures: [{ key, label, amount, currency, cites }], unexplained, \
findings: [{ key, value, currency, cites }], facts: [text], openQuestions: [text], sources: [{ label, id, url }], reply }
An amount is an integer: minor units, or a count with no currency. Money cites the numbers that it is worked out from. \
total.amount = the figures + unexplained. A finding is any other conclusion or derived amount, and cites the fields that decide it. By its \
declared type its value is: yesNo true or false, choice one of its choices, date "2026-11-30", id text, amount an \
integer. Leave out one that does not apply. A figure may have arithmetic: [{ text, url }], the steps behind its amount. \
facts are what the records show. reply is a draft for the customer. \
Never say whether a write is made or approved: the host does.
${CITING}`;

/** For a model whose report was turned down. `cite` is a field that is in its records. */
export function exampleReport(cite: string): string {
  const figures = [{ key: "paid", label: "October", amount: 4800, currency: "usd", cites: [cite] }];
  const findings = [{ key: "isLate", value: false, cites: [cite] }];
  return `A valid Report, given those keys: ${JSON.stringify({ summary: "They paid on time.", figures, findings })}`;
}
