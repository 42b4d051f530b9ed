// A model-written workspace of 13 invented customers, as it stands on Thursday 5 November 2026.
import { readFileSync } from "node:fs";

const read = (name) => JSON.parse(readFileSync(new URL(`${name}.json`, import.meta.url), "utf8"));

/** A fresh copy, for the `data` of `startTeam`. */
export const supportWeek = () => ({ stripe: read("stripe"), intercom: read("intercom") });
