// Works out each "a × b = c" and "a − b = c" of the arithmetic from its text, as a teammate with a calculator would.
import { currencyDecimals, formatMoney } from "knack";

/** "−$1,200.50", "19%", "2 seats", "15.5 of 31 days" */
function valueOf(factor) {
  const [number, whole] = (factor.match(/\d[\d,]*(?:\.\d+)?(?:e-\d+)?/g) ?? []).map((digits) =>
    Number(digits.replaceAll(",", "")),
  );
  const divisor = factor.includes("%") ? 100 : factor.includes(" of ") ? whole : 1;
  return ((factor.startsWith("−") ? -1 : 1) * number) / divisor;
}

function evaluate(expression) {
  const terms = expression.replaceAll(" − ", " + −").split(" + ");
  return terms.reduce(
    (all, term) => all + term.split(" × ").reduce((product, factor) => product * valueOf(factor), 1),
    0,
  );
}

function problemsOf({ label, amount, currency, arithmetic }) {
  const smallest = 10 ** -currencyDecimals(currency);
  // What stands before the last colon only says whose numbers they are.
  const sums = arithmetic.map(({ text }) => text.split(": ").at(-1));
  const wrong = sums.filter((text) => {
    const [expression, result] = text.split(" = ");
    // A product is rounded to the smallest coin, and Stripe rounds the two halves of a proration apart.
    const slack = smallest * (expression.includes(" of ") ? 1 : expression.includes(" × ") ? 0.5 : 0) + 1e-6;
    return result !== undefined && !(Math.abs(evaluate(expression) - valueOf(result)) <= slack);
  });
  const result = sums.at(-1).split(" = ").at(-1);
  return [
    ...wrong.map((text) => `"${text}" is wrong`),
    result !== formatMoney(amount, currency) &&
      `the arithmetic of "${label}" ends in ${result}, but its amount is ${formatMoney(amount, currency)}`,
  ];
}

export default function arithmeticAddsUp({ report: { total, figures } }) {
  const worked = [total, ...figures].filter(
    (figure) => figure?.arithmetic?.length > 0 && figure.currency && figure.cites.length > 0,
  );
  return worked.flatMap(problemsOf).filter(Boolean);
}
