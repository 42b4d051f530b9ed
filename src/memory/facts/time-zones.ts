import { fullName } from "../names.ts";

/** CST, IST and their like are left out, since each names several zones. */
const COMMON_NAMES: Record<string, string[]> = {
  UTC: ["utc", "gmt"],
  "America/Los_Angeles": ["pacific", "us pacific", "pt", "pst", "pdt", "san francisco", "seattle"],
  "America/Denver": ["mountain", "us mountain", "mt", "mdt"],
  "America/Chicago": ["central", "us central", "ct", "cdt"],
  "America/New_York": ["eastern", "us eastern", "et", "est", "edt", "nyc", "boston"],
  "Europe/London": ["uk", "bst"],
  "Europe/Berlin": ["cet", "cest", "central european"],
  "Europe/Kyiv": ["kyiv"],
  "Asia/Kolkata": ["india", "kolkata"],
  "Asia/Tokyo": ["japan", "jst"],
};

function knownAs(zone: string): string | undefined {
  try {
    return new Intl.DateTimeFormat("en", { timeZone: zone }).resolvedOptions().timeZone;
  } catch {
    return undefined;
  }
}

/** Reads "Europe/Berlin", "Berlin", "Pacific time" or "UTC+5:30". */
export function readTimeZone(text: string): string | undefined {
  const [, sign, hours = "", minutes = "00"] = /^(?:utc|gmt)? ?([+−-])(\d\d?)(?::?(\d\d))?$/i.exec(text) ?? [];
  if (sign) return knownAs(`${sign === "+" ? "+" : "-"}${hours.padStart(2, "0")}:${minutes}`);
  if (text.includes("/")) return knownAs(text.replaceAll(" ", "_"));
  const place = fullName(text).replace(/( standard| daylight)?( time)?$/, "");
  return (
    Object.keys(COMMON_NAMES).find((zone) => COMMON_NAMES[zone]?.includes(place)) ??
    Intl.supportedValuesOf("timeZone").find((zone) => zone.toLowerCase().endsWith(`/${place.replaceAll(" ", "_")}`))
  );
}
