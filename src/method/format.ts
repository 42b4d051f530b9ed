// Scripts import this file as "knack", inside the sandbox, so it must import nothing itself.

// Stripe's own table. `Intl` disagrees on ISK, UGX, HUF and others, so it never decides the divisor.
const NO_DECIMALS = "bif clp djf gnf jpy kmf krw mga pyg rwf vnd vuv xaf xof xpf".split(" ");
const THREE_DECIMALS = "bhd jod kwd omr tnd".split(" ");
const SYMBOLS: Record<string, string> = { usd: "$", eur: "€", gbp: "£", jpy: "¥", cad: "CA$", aud: "A$", inr: "₹" };
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

export function currencyDecimals(currency: string): number {
  const code = currency.toLowerCase();
  if (NO_DECIMALS.includes(code)) return 0;
  return THREE_DECIMALS.includes(code) ? 3 : 2;
}

/** 4.8 dollars is 480. */
export function toMinorUnits(major: number, currency: string): number {
  return Math.round(major * 10 ** currencyDecimals(currency));
}

/** 120000 in USD is "$1,200.00". With `signed`, a rise is "+$1,200.00". */
export function formatMoney(amount: number, currency: string, options: { signed?: boolean } = {}): string {
  const decimals = currencyDecimals(currency);
  const digits = String(Math.abs(Math.round(amount))).padStart(decimals + 1, "0");
  const whole = digits.slice(0, digits.length - decimals).replaceAll(/\B(?=(\d{3})+$)/g, ",");
  const fraction = decimals > 0 ? `.${digits.slice(-decimals)}` : "";
  const plus = options.signed && amount > 0 ? "+" : "";
  const sign = amount < 0 ? "−" : plus;
  return `${sign}${SYMBOLS[currency.toLowerCase()] ?? `${currency.toUpperCase()} `}${whole}${fraction}`;
}

const dayFormats = new Map<string, Intl.DateTimeFormat>();

/** The calendar day of a Unix time, as "2026-10-31". */
export function isoDate(seconds: number, timeZone: string = "UTC"): string {
  const date = new Date(seconds * 1000);
  // Building an Intl formatter costs more than most scripts do, so UTC goes without, and any other is kept.
  if (timeZone === "UTC") return date.toISOString().slice(0, 10);
  const format = dayFormats.get(timeZone) ?? new Intl.DateTimeFormat("sv-SE", { timeZone });
  dayFormats.set(timeZone, format);
  return format.format(date);
}

/** A Unix time as "31 Oct 2026". */
export function formatDate(seconds: number, timeZone: string = "UTC"): string {
  const [year, month, day] = isoDate(seconds, timeZone).split("-");
  return `${Number(day)} ${MONTHS[Number(month) - 1]} ${year}`;
}
