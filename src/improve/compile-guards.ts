// The taught run found one record, and the next may find none or several. These steps keep the method from guessing.
import { isObject, type Json, type Path } from "../base/json.ts";
import { holdsWords } from "../base/text.ts";

export const ONLY = "only.js";
export const CONFIRM = "confirm.js";

export const GUARD_SCRIPTS = {
  [ONLY]: `export default function only({ items, what }) {
  if (items?.length === 1) return items[0];
  return { stop: \`I expected one of the \${what} and found \${items?.length ?? 0}, so I will not guess.\` };
}
`,
  [CONFIRM]: `// Each match carries the look-up's result as it would be if it had found that one alone.
export default function confirm({ found, list, asked }) {
  const matches = ((list ? found?.[list] : found) ?? []).map((item) => {
    const label = String(item.label ?? item.name ?? item.email ?? item.id);
    const value = String(item.label ? (item.value ?? label) : label);
    return { label, value, result: list ? { ...found, [list]: [item] } : [item] };
  });
  const wanted = [asked].flat().map((text) => String(text).toLowerCase());
  const exact = matches.filter(({ value }) => wanted.includes(value.toLowerCase()));
  return { matches: exact.length === 1 ? exact : matches };
}
`,
};

const NAMING_FIELDS = ["label", "name", "email", "id"];

/** Where a search's result lists the one record that bears the name which was asked for. */
export function matchListIn(result: Json, asked: Json): Path | undefined {
  const lists: [Path, Json][] = isObject(result)
    ? Object.entries(result).map(([key, inner]) => [[key], inner])
    : [[[], result]];
  const names = [asked].flat().filter((text) => typeof text === "string");
  return lists.find(([[key], list]) => {
    const [item] = Array.isArray(list) && list.length === 1 ? list : [];
    if (!isObject(item)) return false;
    const own = NAMING_FIELDS.flatMap((field) => item[field] ?? []).join("\n");
    return key === "matches" || names.some((name) => holdsWords(own, name));
  })?.[0];
}
