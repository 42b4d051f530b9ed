// What the amount in a request can stand for: an invoice, its change, or one charge on it.
import { formatMoney, toMinorUnits } from "knack";
import { linesOf } from "./lines.js";
import { forPeriod } from "./periods.js";
import { explain } from "./reconcile.js";

const SHARED_SIGNS = { usd: ["cad", "aud", "nzd", "sgd", "hkd", "mxn", "twd", "ars", "clp", "cop"], jpy: ["cny"] };

export const changeIn = (field, { previous, current }) => current[field] - (previous?.[field] ?? 0);

/** A "$" is read as USD and a "¥" as JPY, but people write the same signs for their own currency. */
function currencyMeant(asked, currency) {
  const written = asked.currency?.toLowerCase() ?? currency;
  return SHARED_SIGNS[written]?.includes(currency) ? currency : written;
}

export function isAmount(asked, amount, currency) {
  return (
    currencyMeant(asked, currency) === currency && Math.abs(toMinorUnits(asked.value, currency)) === Math.abs(amount)
  );
}

/** People quote the change in the amount due, the change in the total, or the new amount itself. */
export function fitsAmount(pair, asked) {
  const amounts = [changeIn("amount_due", pair), changeIn("total", pair), pair.current.amount_due];
  return Boolean(asked) && amounts.some((amount) => isAmount(asked, amount, pair.current.currency));
}

export function quoted(asked, currency) {
  const unit = currencyMeant(asked, currency);
  return formatMoney(Math.abs(toMinorUnits(asked.value, unit)), unit);
}

/** The one charge or change that has the asker's amount, as the end of "The $1,500.00 …". */
export function partWith(pair, asked, timeZone) {
  const { current } = pair;
  const fits = ({ amount }) => amount !== 0 && isAmount(asked, amount, current.currency);
  const { one_off: items, licensed, usage } = linesOf(current);
  const item = items.find(fits);
  if (item) return `is a one-time ${item.amount < 0 ? "credit" : "charge"} for ${item.publicName}`;
  const changes = current.lines.has_more ? [] : explain({ ...pair, timeZone }).changes;
  const change = changes.find(fits) ?? changes.find(({ parts }) => parts?.some(fits));
  const line = [...licensed, ...usage].find((one) => one.amount > 0 && fits(one));
  if (line && !(change && line.amount === change.amount && change.key === "seats"))
    return `is for ${line.publicName}${forPeriod(line, timeZone, ", from")}`;
  return change && `is ${fits(change) ? "there" : "part of the change"} because ${change.because}`;
}

/** People also quote what they used to pay, or the change across all their subscriptions. */
export function isAccountedFor(pairs, asked, timeZone) {
  if (pairs.length === 0) return false;
  const { currency } = pairs[0].current;
  const change = pairs.reduce((sum, pair) => sum + changeIn("amount_due", pair), 0);
  const wasDue = ({ previous }) => previous && isAmount(asked, previous.amount_due, currency);
  return (
    isAmount(asked, change, currency) ||
    pairs.some((pair) => fitsAmount(pair, asked) || wasDue(pair) || partWith(pair, asked, timeZone))
  );
}
