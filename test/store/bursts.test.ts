import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, it } from "vitest";
import { kindOf, newSite } from "./site.ts";

it("starts no task while events come in a burst, and does them all once it is over", async () => {
  const { queue } = await (await newSite()).open();
  const [kind, offers] = [kindOf("note"), [] as Promise<boolean>[]];
  const offeredAtEachStart: number[] = [];
  queue.handle(kind, async () => void offeredAtEachStart.push(offers.length));
  await queue.start();
  await nextTurn();
  await nextTurn();
  for (let turn = 0; turn < 20; turn++) {
    for (let event = 0; event < 6; event++) offers.push(queue.add(kind, "", { key: String(offers.length) }));
    await nextTurn();
  }
  await Promise.all(offers);
  await queue.idle();
  expect(offeredAtEachStart).toEqual(Array(120).fill(120));
});
