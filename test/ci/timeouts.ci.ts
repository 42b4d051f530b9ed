// Each of these waits out a real time limit of 15 seconds.
import { expect, it } from "vitest";
import { breakNext, CALLS, expectOneOfEach } from "../ops/outage.ts";
import { startTeam } from "../support/team.ts";

it.concurrent.for(CALLS.slice(1))(
  "stops waiting when %s never answers on %s, and tries again",
  async ([service, path]) => {
    await using team = await startTeam();
    const tried = breakNext(team[service], path, ["hang"]);
    await expectOneOfEach(team);
    expect(tried.length).toBeGreaterThan(1);
  },
);
