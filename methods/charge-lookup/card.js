const DAYS = 120;

export default function card({ card: typed }) {
  const digits = typed.replaceAll(/\D/g, "");
  if (digits.length < 4) return { stop: "I need the last four digits of the card." };
  return { last4: digits.slice(-4), days: DAYS, since: Math.floor(Date.now() / 1000) - DAYS * 86_400 };
}
