import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import { ServiceError } from "../../src/base/errors.ts";
import { kindOf, type NewDatabase, newSite, until } from "./site.ts";

const NOTE = kindOf("note");

export function testQueue(newDatabase: NewDatabase) {
  it("accepts a key once for each kind and workspace, also after its job has finished", async () => {
    const site = await newSite(newDatabase);
    const [{ queue }, second, other] = [await site.open(), await site.open(), await site.open({ workspace: "other" })];
    const done: string[] = [];
    queue.handle(NOTE, async (text) => void done.push(text));
    const added = await Promise.all([queue, second.queue, queue].map((one) => one.add(NOTE, "ours", { key: "k" })));
    expect(added.filter(Boolean)).toHaveLength(1);
    expect(await queue.add(kindOf("reply"), "another kind", { key: "k" })).toBe(true);
    expect(await other.queue.add(NOTE, "theirs", { key: "k" })).toBe(true);

    await queue.start();
    await queue.idle();
    expect(await queue.add(NOTE, "again", { key: "k" })).toBe(false);
    expect(done).toEqual(["ours"]);
  });

  it("runs a group in order across kinds, workers and retries, and groups side by side", async () => {
    const site = await newSite(newDatabase);
    const queues = [(await site.open()).queue, (await site.open()).queue];
    const kinds = [NOTE, kindOf("reply")];
    const events: Record<string, string[]> = { a: [], b: [], c: [] };
    const allBegun = () => Object.values(events).every((list) => list.length > 0);
    for (const queue of queues) {
      for (const kind of kinds) {
        queue.handle(kind, async ([group, turn], { number }) => {
          if (turn === "2" && number === 1) throw new Error("once");
          events[group].push(`begin ${turn}`);
          await until(allBegun);
          await sleep(2);
          events[group].push(`end ${turn}`);
        });
      }
      await queue.start();
    }
    const turns = [0, 1, 2, 3, 4, 5];
    for (const turn of turns) {
      for (const group of "abc") {
        await queues[turn % 2].add(kinds[turn % 2], `${group}${turn}`, { key: `${group}${turn}`, group });
      }
    }
    await queues[0].idle();
    const inOrder = turns.flatMap((turn) => [`begin ${turn}`, `end ${turn}`]);
    expect(events).toEqual({ a: inOrder, b: inOrder, c: inOrder });
  });

  it("answers while every learning worker is busy", async () => {
    const { queue } = await (await newSite(newDatabase)).open();
    const answered = Promise.withResolvers<void>();
    let learning = 0;
    queue.handle(kindOf("lesson", "learn"), () => (learning++, answered.promise));
    queue.handle(NOTE, async () => answered.resolve());
    await queue.start();
    for (let key = 0; key < 20; key++)
      await queue.add(kindOf("lesson", "learn"), "", { key: String(key), group: `g${key}` });
    await until(() => learning >= 2);
    await queue.add(NOTE, "", { key: "k", group: "g0" });
    await queue.idle();
    expect(learning).toBe(20);
  });

  it("gives up after the last attempt, lets the group go on, and logs no text", async () => {
    const site = await newSite(newDatabase);
    const { queue } = await site.open();
    const seen: unknown[] = [];
    queue.handle(NOTE, async (text, { number, isLast }) => {
      seen.push([text, number, isLast]);
      if (text === "Dana") throw new Error(`no such customer: ${text}`);
    });
    await queue.add(NOTE, "Dana", { key: "1", group: "thread" });
    await queue.add(NOTE, "next", { key: "2", group: "thread" });
    await queue.start();
    await queue.idle();
    expect(seen).toEqual([
      ["Dana", 1, false],
      ["Dana", 2, false],
      ["Dana", 3, true],
      ["next", 1, false],
    ]);
    expect(site.logged.join("")).toContain("a job failed");
    expect(site.logged.join("")).not.toContain("Dana");
  });

  it("does not count an attempt that was cut off against a job's retries", async () => {
    const { queue, jobs } = await (await newSite(newDatabase)).open();
    await queue.add(NOTE, "", { key: "k" });
    for (const _restart of [1, 2, 3]) await jobs.postpone((await jobs.claim("work", ["note"], 1))[0], 0, 0);
    const seen: unknown[] = [];
    queue.handle(
      NOTE,
      (_text, { number, isLast }) => (seen.push([number, isLast]), Promise.reject(new Error("again"))),
    );
    await queue.start();
    await queue.idle();
    expect(seen).toEqual([
      [4, false],
      [5, false],
      [6, true],
    ]);
  });

  it("keeps work, but not learning, through an outage that outlasts its attempts", async () => {
    const { queue } = await (await newSite(newDatabase)).open();
    const attempts = { note: 0, lesson: 0 };
    for (const kind of [NOTE, kindOf("lesson", "learn")]) {
      queue.handle(kind, async () => {
        if (++attempts[kind.name] < 5) throw new ServiceError("Slack is down.", { isTransient: true });
      });
      await queue.add(kind, "", { key: "k" });
    }
    await queue.start();
    await queue.idle();
    expect(attempts).toEqual({ note: 5, lesson: 3 });
  });

  it("keeps work while a token is revoked", async () => {
    const { queue } = await (await newSite(newDatabase)).open();
    let attempts = 0;
    queue.handle(NOTE, async () => {
      if (++attempts < 5) throw new ServiceError("Slack said no.", { isTransient: false, reason: "revoked" });
    });
    await queue.add(NOTE, "", { key: "k" });
    await queue.start();
    await queue.idle();
    expect(attempts).toBe(5);
  });

  it("does other work while more tasks than it has workers wait on a hung service", async () => {
    const { queue } = await (await newSite(newDatabase)).open();
    const answered = Promise.withResolvers<void>();
    let waiting = 0;
    queue.handle(kindOf("hung"), () => (waiting++, answered.promise));
    queue.handle(NOTE, async () => answered.resolve());
    for (let key = 0; key < 20; key++) await queue.add(kindOf("hung"), "", { key: String(key) });
    await queue.add(NOTE, "", { key: "k" });
    await queue.start();
    await queue.idle();
    expect(waiting).toBe(20);
  });

  it("runs jobs that were cut off twice one at a time, and blames none for another's crash", async () => {
    const { queue, jobs, marks } = await (await newSite(newDatabase)).open();
    for (const key of "abc") await queue.add(NOTE, key, { key });
    for (let crash = 0; crash < 6; crash++) {
      for (const claim of await jobs.claim("work", ["note"], 3)) await jobs.postpone(claim, 0, 0);
    }
    const events: string[] = [];
    queue.handle(NOTE, async () => {
      events.push("begin");
      await sleep(5);
      events.push("end");
    });
    await queue.start();
    await queue.idle();
    expect(events).toEqual(["begin", "end", "begin", "end", "begin", "end"]);
    expect(await marks.count()).toBe(0);
  });

  it("waits as long as a service asks before it tries again", async () => {
    const { queue } = await (await newSite(newDatabase)).open();
    const times: number[] = [];
    queue.handle(NOTE, async () => {
      if (times.push(Date.now()) === 1) throw new ServiceError("Slow down.", { isTransient: true, retryAfterMs: 600 });
    });
    await queue.add(NOTE, "", { key: "k" });
    await queue.start();
    await queue.idle();
    expect(times[1] - times[0]).toBeGreaterThanOrEqual(600);
  });

  it("leaves a job to the process that has its handler", async () => {
    const site = await newSite(newDatabase);
    const [terminal, server] = [(await site.open()).queue, (await site.open()).queue];
    const done: string[] = [];
    terminal.handle(NOTE, async (text) => void done.push(`terminal: ${text}`));
    server.handle(kindOf("event"), async (text, { number }) => void done.push(`server: ${text} ${number}`));
    await server.add(kindOf("event"), "mention", { key: "1" });
    await terminal.add(NOTE, "ask", { key: "2" });
    await terminal.start({ withSchedules: false });
    await terminal.idle();
    await server.start();
    await server.idle();
    expect(done).toEqual(["terminal: ask", "server: mention 1"]);
  });

  it("keeps every job that was acknowledged before a kill", async () => {
    const site = await newSite(newDatabase);
    const flood = site.spawn("flood");
    await until(() => flood.lines.length > 40);
    await flood.kill();
    const { queue } = await site.open();
    const done: string[] = [];
    queue.handle(NOTE, async (text) => void done.push(text));
    await queue.start();
    await queue.idle();
    expect(done).toEqual(expect.arrayContaining(flood.lines));
    expect(new Set(done).size).toBe(done.length);
  });

  it("takes over the job of a process that has died, and not before", async () => {
    const site = await newSite(newDatabase);
    const { queue } = await site.open();
    await queue.add(NOTE, "first", { key: "1", group: "thread" });
    await queue.add(NOTE, "second", { key: "2", group: "thread" });
    const holder = site.spawn("hang");
    await until(() => holder.lines.includes("first"));
    const done: string[] = [];
    queue.handle(NOTE, async (text, { number }) => void done.push(`${text} ${number}`));
    await queue.start();
    await queue.add(NOTE, "unrelated", { key: "3" });
    await until(() => done.length + holder.lines.length === 2);
    expect(done.filter((text) => !text.startsWith("unrelated"))).toEqual([]);

    await holder.kill();
    await queue.idle();
    expect(done.filter((text) => !text.startsWith("unrelated"))).toEqual(["first 2", "second 1"]);
  });

  it("finishes what it can when it stops, and hands back the rest", async () => {
    const site = await newSite(newDatabase);
    const patient = (await site.open()).queue;
    const hasty = (await site.open({ patience: { stopGraceMs: 0 } })).queue;
    const events: string[] = [];
    const release = Promise.withResolvers<void>();
    patient.handle(NOTE, (text) => (events.push(text), release.promise));
    hasty.handle(kindOf("stuck"), (text) => new Promise(() => events.push(text)));
    await patient.add(NOTE, "finishing", { key: "1" });
    await hasty.add(kindOf("stuck"), "stuck", { key: "2" });
    await Promise.all([patient.start(), hasty.start()]);
    await until(() => events.length === 2);
    const stopped = Promise.all([patient.stop(), hasty.stop()]);
    release.resolve();
    await stopped;

    const { queue } = await site.open();
    const redone: string[] = [];
    for (const kind of [NOTE, kindOf("stuck")]) queue.handle(kind, async (text) => void redone.push(text));
    await queue.start();
    await queue.idle();
    expect(redone).toEqual(["stuck"]);
  });

  it("runs a schedule at start and then again, never twice at once, and goes on after a failure", async () => {
    const site = await newSite(newDatabase);
    const queues = [(await site.open()).queue, (await site.open()).queue];
    const counts = { daily: 0, often: 0, atOnce: 0, mostAtOnce: 0 };
    queues[0].every("daily", 86_400_000, async () => void counts.daily++);
    for (const queue of queues) {
      queue.every("often", 20, async () => {
        counts.mostAtOnce = Math.max(counts.mostAtOnce, ++counts.atOnce);
        await sleep(30);
        counts.atOnce--;
        if (++counts.often === 2) throw new Error("once");
      });
      await queue.start();
    }
    await until(() => counts.often >= 5);
    expect(counts).toMatchObject({ daily: 1, mostAtOnce: 1 });
  });

  it("runs no schedule in a process that asks for none", async () => {
    const { queue } = await (await newSite(newDatabase)).open();
    let runs = 0;
    queue.every("poll", 1, async () => void runs++);
    queue.handle(NOTE, () => sleep(20));
    await queue.start({ withSchedules: false });
    await queue.add(NOTE, "", { key: "k" });
    await queue.idle();
    expect(runs).toBe(0);
  });
}
