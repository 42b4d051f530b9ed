import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { batchesOf } from "../src/base/json.ts";
import type { Loopback, Mishap } from "../src/demo/loopback.ts";
import type { At } from "../src/demo/slack/index.ts";
import { formatMoney } from "../src/method/format.ts";
import { untilIdle } from "../test/ops/served.ts";
import { startPostgres } from "../test/support/postgres.ts";
import { atMost, type Figure } from "./figure.ts";
import { type Customer, plainCustomers } from "./support/customers.ts";
import { type Fleet, startFleet } from "./support/fleet.ts";
import { type Lessons, prepareLessons } from "./support/lessons-amid-faults.ts";
import { wholeNumber } from "./support/options.ts";
import { tell } from "./support/rounds.ts";
import { startStandIns, type TestStandIns } from "../test/support/stand-ins.ts";

const TASKS_A_KILL = 20;
const KILLS_A_LESSON = 5;
const FAILING = 0.1;
const SERVICE_MS = 10;
/** A kill comes at most this long after the first of its share of the tasks was sent. */
const KILL_WINDOW_MS = 1000;
const MOST_CLICKS = 3;

const MISHAPS: Mishap[] = [
  { reply: { status: 429, headers: { "retry-after": "1" }, body: { error: { message: "Slow down" } } } },
  { reply: { status: 500, body: { error: { message: "Server error" } } } },
  { reply: { status: 502, body: "<h1>Bad gateway</h1>" } },
  { reply: { status: 200, body: "<h1>Down for maintenance</h1>" } },
  "lose-reply",
  "lose-reply",
];
/** A call that is never answered costs a whole time-out, so it is the rarest. */
const HANGING = 0.01;

interface Sent extends Customer {
  at: At;
  clicks: number;
}

interface Size {
  seed: string;
  kills: number;
}

/** The choices follow from the seed, though the moments at which they land do not. */
function seeded(seed: string): () => number {
  let count = 0;
  return () => createHash("sha256").update(`${seed}/${count++}`).digest().readUInt32BE() / 2 ** 32;
}

function breakServices(services: Loopback[], random: () => number): { calls: number; failed: number } {
  const counts = { calls: 0, failed: 0 };
  for (const service of services) {
    service.latencyMs = SERVICE_MS;
    service.mishap = () => {
      counts.calls++;
      if (random() >= FAILING) return undefined;
      counts.failed++;
      return random() < HANGING ? "hang" : MISHAPS[Math.floor(random() * MISHAPS.length)];
    };
  }
  return counts;
}

/** Resolves to the tasks, and to how many kills found some of them unanswered. */
async function sendAmidKills(
  { slack }: TestStandIns,
  fleet: Fleet,
  customers: Customer[],
  lessons: Lessons,
  random: () => number,
) {
  const sent: Sent[] = [];
  let busyKills = 0;
  for (const [kill, share] of [...batchesOf(customers, TASKS_A_KILL)].entries()) {
    if (kill % KILLS_A_LESSON === 0) await lessons.askNext();
    await lessons.teachWhereAnswered();
    const sending = share.map(async (customer) => {
      await sleep(random() * KILL_WINDOW_MS * 0.8);
      sent.push({ ...customer, at: await slack.mention(customer.asker, "C0SUPPORT", customer.request), clicks: 0 });
    });
    await sleep(random() * KILL_WINDOW_MS);
    if (sent.some(({ at }) => slack.replies(at).length === 0)) busyKills++;
    await Promise.all([fleet.killOne(), ...sending]);
    // Otherwise a backlog would build up, and most tasks would be done in peace after the last kill.
    const unanswered = (): number => sent.slice(-100).filter(({ at }) => slack.replies(at).length === 0).length;
    for (const deadline = Date.now() + 30_000; unanswered() > 30 && Date.now() < deadline;) await sleep(100);
  }
  return { sent, busyKills };
}

/** A call can fail four times running. The asker is then told, and does what the message offers. */
async function clickWhereTold(
  { slack }: TestStandIns,
  fleet: Fleet,
  sent: Pick<Sent, "at" | "asker" | "clicks">[],
): Promise<void> {
  for (let round = 0; round <= MOST_CLICKS; round++) {
    await fleet.acknowledged();
    await untilIdle(await fleet.any());
    for (const task of round < MOST_CLICKS ? sent : []) {
      const last = slack.replies(task.at).at(-1);
      const label = last?.buttons.find((button) => button === "Try again" || button === "Add note");
      if (!last || !label) continue;
      task.clicks++;
      await slack.click(task.asker, last, label);
    }
  }
}

async function run(
  engine: string,
  processes: number,
  databaseUrl: string | undefined,
  { seed, kills }: Size,
): Promise<Figure[]> {
  const random = seeded(seed);
  const { data, customers } = plainCustomers(kills * TASKS_A_KILL + Math.ceil(kills / KILLS_A_LESSON));
  await using standIns = await startStandIns(data);
  const { slack, intercom, stripe } = standIns;
  const env = { ...standIns.env, ...(databaseUrl && { KNACK_DATABASE_URL: databaseUrl }) };
  await using lessons = await prepareLessons(standIns, env, customers.splice(kills * TASKS_A_KILL));
  await using fleet = await startFleet({ ...env, ...lessons.env }, processes, random);
  slack.sendEventsTo(`${fleet.url}/slack/events`);
  const counts = breakServices([slack, intercom, stripe, lessons.model], random);
  const { sent, busyKills } = await sendAmidKills(standIns, fleet, customers, lessons, random);
  const learnedAmidKills = lessons.learned();
  await clickWhereTold(standIns, fleet, [...sent, ...lessons.threads]);
  await lessons.teachWhereAnswered();
  await clickWhereTold(standIns, fleet, lessons.threads);

  const outcomes = sent.map(({ at, asker, contactId, delta, clicks }) => {
    const total = `${formatMoney(delta, "usd", { signed: true })} Total`;
    const replies = slack.replies(at);
    const answers = replies.filter(({ text }) => text.includes(total)).length;
    const notes = intercom.notes.filter((note) => note.contactId === contactId).length;
    if (answers !== 1 || notes !== 1) {
      const seen = [...replies, ...slack.ephemerals(asker)].map(({ text }) => text);
      console.error(`${at.ts} has ${answers} answers and ${notes} notes. Its asker saw:`, seen);
    }
    return { isLost: answers === 0 || notes === 0, isRepeated: answers > 1 || replies.length > 1 + clicks, notes };
  });
  const clicked = sent.filter(({ clicks }) => clicks > 0).length;
  tell(
    `${engine}: ${counts.failed} of ${counts.calls} calls failed, ${fleet.duplicates} extra deliveries, ${busyKills} of ${kills} kills with tasks in hand, ${clicked} tasks needed a click, ${learnedAmidKills} of ${lessons.threads.length} lessons learned before the last kill`,
  );
  return [
    atMost(`${engine}: tasks with no answer or no note`, outcomes.filter(({ isLost }) => isLost).length, 0),
    atMost(`${engine}: doubled answers`, outcomes.filter(({ isRepeated }) => isRepeated).length, 0),
    atMost(`${engine}: doubled notes`, outcomes.filter(({ notes }) => notes > 1).length, 0),
    ...(await lessons.figures(engine)),
  ];
}

async function onPostgres(size: Size): Promise<Figure[]> {
  const postgres = await startPostgres();
  return run("PostgreSQL, two processes", 2, await postgres.createDatabase(), size).finally(() => postgres.stop());
}

/** Arguments: `sqlite`, `postgres` or `both`, and a seed. `--kills` sets the size. */
export default async function faults(args: string[]): Promise<Figure[]> {
  const options = { kills: { type: "string", default: "50" } } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const [engine = "both", seed = "1"] = positionals;
  const size = { seed, kills: wholeNumber("kills", values.kills, 130) };
  return [
    ...(engine === "postgres" ? [] : await run("SQLite", 1, undefined, size)),
    ...(engine === "sqlite" ? [] : await onPostgres(size)),
  ];
}
