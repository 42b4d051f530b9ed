import { formatMoney } from "knack";

export const resultsOf = (calls, tool) => calls.filter((call) => call.tool === tool).map(({ result }) => result);

const sum = (amounts) => amounts.reduce((total, amount) => total + amount, 0);

/** `source` gives the records that may count towards the figure's key, and the field that holds their amount. */
function citationProblems({ key, amount, currency, cites }, { records, field }) {
  const cited = records.filter(({ id }) => cites.includes(`${id}.${field}`));
  if (cited.length !== cites.length) return [`${key} cites a field that cannot count towards it, or one field twice`];
  if (cited.some((record) => record.currency !== currency)) return [`${key} is not in its records' currency`];
  const held = sum(cited.map((record) => Math.abs(record[field])));
  if (held === amount) return [];
  return [`${key} is ${formatMoney(amount, currency)}, but its fields come to ${formatMoney(held, currency)}`];
}

/** Also holds a teammate's figures, which cite nothing. */
function boundProblems({ key, currency }, figures, { records, field }) {
  const isInCurrency = (item) => item.currency === currency;
  const claimed = sum(
    figures.filter((figure) => figure.key === key && isInCurrency(figure)).map(({ amount }) => amount),
  );
  const most = sum(records.filter(isInCurrency).map((record) => Math.abs(record[field] ?? 0)));
  if (claimed >= 0 && claimed <= most) return [];
  return [
    `${key} comes to ${formatMoney(claimed, currency)}, but Stripe's records allow 0 to ${formatMoney(most, currency)}`,
  ];
}

export function figureProblems(figures, sourcesByKey) {
  const problems = figures.flatMap((figure) => {
    const source = sourcesByKey[figure.key];
    // A later version may add a key, and zero claims nothing.
    if (!source || figure.amount === 0) return [];
    if (!figure.currency) return [`${figure.key} has no currency`];
    return [
      ...(figure.cites.length > 0 ? citationProblems(figure, source) : []),
      ...boundProblems(figure, figures, source),
    ];
  });
  return [...new Set(problems)];
}

/** An amount in words has to be the figure's own. */
export function wordingProblems(figures, text) {
  return figures
    .filter(
      ({ cites, amount, currency }) => cites.length > 0 && currency && !text.includes(formatMoney(amount, currency)),
    )
    .map(({ key }) => `the text does not state the amount of ${key}`);
}
