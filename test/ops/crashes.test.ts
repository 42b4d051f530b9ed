import { expect, it } from "vitest";
import { until } from "../store/site.ts";
import { startScene } from "./crash.ts";

it.each([
  ["intercom", "/notes"],
  ["slack", "/chat.postMessage"],
])("does everything once when it is killed while %s takes a write to %s", async (service, path) => {
  await using scene = await startScene();
  scene[service].mishap = ({ url }) => {
    if (!url.pathname.endsWith(path)) return undefined;
    scene[service].mishap = () => undefined;
    void scene.served.end("SIGKILL");
    return "lose-reply";
  };
  await scene.ask();
  await scene.served.exited;
  await scene.expectAllDoneOnce();
});

it("promotes wholly or not at all when it is killed in the middle of a promotion", async () => {
  await using scene = await startScene('after 1 insert into "versions"');
  await scene.ask();
  await scene.served.exited;
  expect(await scene.methods()).toMatch(/billing-support\s+v1/);
  await scene.expectAllDoneOnce();
});

it("finishes the task in hand after SIGTERM, and exits with 0", async () => {
  await using scene = await startScene();
  scene.stripe.latencyMs = 300;
  await scene.ask();
  await until(() => scene.stripe.requests.length > 0);
  expect(await scene.served.end("SIGTERM")).toBe(0);
  expect(scene.intercom.notes).toHaveLength(1);
  expect(scene.served.lines.map((line) => JSON.parse(line).msg)).toEqual(
    expect.arrayContaining(["stopping", "run finished"]),
  );
  await scene.expectAllDoneOnce();
});
