/** The entries with every script that they import, directly or not. */
export function scriptsUsedBy(entries: string[], scripts: Record<string, string>): Record<string, string> {
  const used = new Set(entries);
  for (const name of used) {
    for (const [, imported = ""] of scripts[name]?.matchAll(/["'`]\.\/([\w.-]+\.js)["'`]/g) ?? []) used.add(imported);
  }
  return Object.fromEntries(Object.entries(scripts).filter(([name]) => used.has(name)));
}
