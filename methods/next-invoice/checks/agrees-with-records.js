import { formatMoney, isoDate } from "knack";

const isProration = ({ parent, proration }) =>
  Boolean(parent?.subscription_item_details?.proration ?? parent?.invoice_item_details?.proration ?? proration);
const sumOf = ({ lines }, isWanted) => lines.data.filter(isWanted).reduce((sum, { amount }) => sum + amount, 0);

export default function agreesWithRecords({ report, calls, task }) {
  const previews = calls.filter(({ tool, result }) => tool === "stripe.invoices.upcoming" && result.invoice);
  const plain = previews.filter(({ args }) => !args.change).map(({ result }) => result.invoice);
  const changed = previews.find(({ args }) => args.change)?.result.invoice;
  const moved = (isWanted) => (changed && plain[0] ? [sumOf(changed, isWanted) - sumOf(plain[0], isWanted)] : []);
  const possible = {
    next: plain.map(({ amount_due }) => amount_due),
    changed: changed ? [changed.amount_due] : [],
    recurring: moved((line) => !isProration(line)),
    part_period: moved(isProration),
  };
  const figures = report.figures.filter(({ key, cites }) => possible[key] && cites.length > 0);
  const [[whole = 0], [part = 0]] = [possible.recurring, possible.part_period];
  const found = Object.fromEntries((report.findings ?? []).map(({ key, value }) => [key, value]));
  const states = (text, { amount, currency }) => !text || text.includes(formatMoney(amount, currency));
  const isStated = (figure) =>
    figure.key !== "next" || changed || (states(report.summary, figure) && states(report.reply, figure));
  return [
    ...figures
      .filter(({ key, amount }) => !possible[key].includes(amount))
      .map(({ key }) => `${key} is not what Stripe's previews give`),
    Math.abs(part) > Math.abs(whole) * 1.01 && "the rest of a period would cost more than a whole one",
    !figures.every(isStated) && "the words do not state the amount of the next invoice",
    found.date &&
      !plain.some(({ created }) => isoDate(created, task.timeZone) === found.date) &&
      "no preview has that date",
    found.direction &&
      found.change &&
      found.change > 0 !== (found.direction === "higher") &&
      "the direction is not that of the change",
  ].filter(Boolean);
}
