import { expect, it } from "vitest";
import { startScene } from "../ops/crash.ts";
import { untilIdle } from "../ops/served.ts";

it.concurrent.for(["before", "after"])("does everything once, %s whichever commit it is killed", async (moment) => {
  let nth = 1;
  for (; ; nth++) {
    await using scene = await startScene(`${moment} ${nth} `);
    await scene.ask();
    const hasSurvived = await untilIdle(scene.served).then(
      () => true,
      () => false,
    );
    if (hasSurvived) break;
    await scene.served.exited;
    await scene.expectAllDoneOnce().catch((error) => {
      throw new Error(`Killed ${moment} commit ${nth}`, { cause: error });
    });
  }
  expect(nth).toBeGreaterThan(12);
});
