import { sql } from "kysely";
import { KnackError } from "../../base/errors.ts";
import type { Audience, Person } from "../../base/task.ts";
import type { Toolbox } from "../../method/tool.ts";
import { alone, type Guard, guarded, type Memory, SYSTEM } from "../guard.ts";
import { entitiesOf, headingOf, type Item } from "../records.ts";
import { isSameEntity, isTeammate } from "../words.ts";
import { createRedactor, type Sweep, sweepRecords, type Swept } from "./records.ts";
import { findTarget, type Target } from "./target.ts";

export interface Erasure extends Swept {
  name: string;
  isDryRun: boolean;
  /** Jobs that had not ended. Their messages are out of reach, and may name them again. */
  unfinishedJobs: number;
}

interface EraseOptions {
  by: Person;
  /** Their field notes say which of a record's fields are a customer's ids. */
  tools: Toolbox;
  isDryRun: boolean;
}

function concerns(item: Item, { entity }: Target, { redactor, ownAudience }: Sweep): boolean {
  const about = entitiesOf(item);
  const content =
    item.kind === "fact"
      ? [item.subject.name, { object: item.object }]
      : [{ text: item.text }, headingOf(item), item.source.document];
  return item.audience === ownAudience || about.some((one) => isSameEntity(one, entity)) || redactor.names(content);
}

/** What is about them goes, in every state and audience. What a teammate said of others stays, without their name. */
async function sweepMemory(guard: Guard, target: Target, sweep: Sweep, swept: Swept): Promise<void> {
  const { redactor, isDryRun } = sweep;
  for await (const item of guard.scan("fact", "note")) {
    const isGone = concerns(item, target, sweep);
    if (!isGone && !redactor.identifies(item.source.by)) continue;
    const counts = isGone ? swept.deleted : swept.redacted;
    counts[`${item.kind}s`] = (counts[`${item.kind}s`] ?? 0) + 1;
    if (isDryRun) continue;
    // The consent that they withdrew stays withdrawn once their name is gone.
    const withdrawn = guard.policy.withdrawn.get(target.entity.id) ?? [];
    const consent = item.consent.filter((scope) => !withdrawn.includes(scope));
    await (isGone
      ? guard.remove(item)
      : guard.update(item, (latest) => ({ ...latest, consent, source: { ...latest.source, by: null } })));
  }
  if (isDryRun || !sweep.ownAudience) return;
  const { audit, changes, consents } = guard.memory.tables;
  for await (const [id, entry] of audit.scan())
    if (redactor.identifies(entry)) await audit.put(id, redactor.redact(entry));
  for await (const [id, change] of changes.scan())
    if (redactor.identifies(change)) await changes.put(id, redactor.redact(change));
  await consents.removeMany([...target.ids]);
}

/** The outbox knows a message's channel but not its audience. */
async function channelsOf(guard: Guard, audience: Audience | undefined): Promise<Set<string>> {
  const channels = new Set<string>();
  if (!audience) return channels;
  for await (const [, task] of guard.memory.store.tasks.scan())
    if (task.audience === audience) channels.add(task.place.channel);
  for await (const item of guard.scan("fact", "note")) {
    // A setting is kept with its owner even when it was given in a private channel.
    const isSetting = item.kind === "fact" && guard.memory.vocabulary.predicates.get(item.predicate)?.setting;
    const channel = item.source.thread?.split(":")[1];
    if (item.audience === audience && channel && !isSetting) channels.add(channel);
  }
  return channels;
}

/** SQLite keeps deleted rows in free pages and in its log, where the key would still open them. */
async function reclaimSpace({ store: { database }, index }: Memory): Promise<void> {
  await index.compact?.();
  if (database.engine !== "sqlite") return;
  await sql`vacuum`.execute(database.db);
  await sql`pragma wal_checkpoint(truncate)`.execute(database.db);
}

/** Removes a teammate, a contact or a customer from memory and from the loop's records. It cannot be undone. */
export async function erase(memory: Memory, who: string, { by, tools, isDryRun }: EraseOptions): Promise<Erasure> {
  await guarded(memory, alone(by), { action: isDryRun ? "preview erasure" : "order erasure" }, async () => {
    if (!by.isAdmin) throw new KnackError("refused", "Only an admin can erase someone.");
  });
  const erasure = await guarded(memory, SYSTEM, { action: isDryRun ? "preview erasure" : "erase" }, async (guard) => {
    const target = await findTarget(guard, tools, who.trim());
    const ownAudience = isTeammate(target.entity) ? target.entity.id : undefined;
    const ownChannels = await channelsOf(guard, ownAudience);
    const sweep: Sweep = { redactor: createRedactor(target), ownAudience, ownChannels, isDryRun, at: guard.now };
    const swept = await (isDryRun
      ? sweepRecords(memory.store, sweep)
      : memory.store.transaction((tables) => sweepRecords(tables, sweep)));
    await sweepMemory(guard, target, sweep, swept);
    const backlog = (await memory.store.jobs.backlog()).filter(({ lane }) => lane !== "schedule");
    const unfinishedJobs = backlog.reduce((sum, { count }) => sum + count, 0);
    return { ...swept, name: target.entity.name, isDryRun, unfinishedJobs };
  });
  if (!isDryRun) await reclaimSpace(memory);
  return erasure;
}
