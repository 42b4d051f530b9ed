// The harness of `bench lessons` on the shop's lessons. The model's replies are scripted.
import { expect, it, onTestFinished } from "vitest";
import { courseOf, LESSONS } from "../../bench/lessons/course.ts";
import { play } from "../../bench/lessons/play.ts";
import { isRight, scoreOf } from "../../bench/lessons/score.ts";
import { startRecordedModel, startRecorder } from "../../src/demo/model/recorded-model.ts";
import { editing } from "../findings/shop.ts";
import { call, tempFiles } from "../new-work/support.ts";
import { reading, writtenRule } from "../support/revisions.ts";
import { startScriptedModel } from "../support/scripted-model.ts";
import { SAID } from "./support.ts";

const named = (...names) => LESSONS.filter(({ name }) => names.includes(name));
const SCRIPT = `export default ({ getOrder: order }) => ({
  summary: "The order is " + order.status + ".",
  findings: [{ key: "cancellable", value: order.status === "pending", cites: [order.order_id + ".status"] }],
});`;

/** The rule for "high value" is too lax, as a model's might be, so that the oracle has something to find. */
const REPLIES = {
  route: () => ({ methodId: null, inputs: [] }),
  tools: ({ messages, text }) =>
    messages.length === 2
      ? call("shop.get_order", { order_id: /W\d{7}/.exec(text)[0] })
      : call("knack.answer", {
          script: SCRIPT,
          uses: ["getOrder"],
          findings: { cancellable: { name: "Can be cancelled", type: "yesNo" } },
          name: "can-cancel",
        }),
  describe_method: () => ({ title: "Can it be cancelled", description: "Says so.", examples: [], declines: [] }),
  read_reply: ({ text }) =>
    text.includes("warehouse")
      ? reading("figures", { findings: [{ key: "cancellable", value: "yes" }] })
      : reading("way_of_working"),
  write_rule: () =>
    writtenRule("Point out a high value.", {
      applies: "calls[0].result.amount > 30000",
      holds: `/high value/.test(${SAID})`,
      statesAmount: true,
    }),
  revise_method: ({ text }) =>
    text.includes("high value")
      ? editing(["answer.js", "findings:", 'facts: order.amount > 30000 ? ["It is high value."] : [], findings:'])
      : editing(["answer.js", 'order.status === "pending"', '["pending", "processed"].includes(order.status)']),
  follow_lessons: ({ text }) => JSON.parse(text.split("\nAnswer: ")[1]),
};

it("asks the model the very same things twice, and finds a lesson that is applied where it does not belong", async () => {
  await using files = await tempFiles({});
  await using model = await startScriptedModel(REPLIES);
  const playOn = (player) => {
    onTestFinished(() => player.close());
    return play({
      course: courseOf(named("processed can be cancelled", "high value"), 12, 1),
      model: { baseUrl: player.url, model: "scripted", timeoutMs: 60_000 },
      baselineTasks: 2,
      tell: () => {},
      requests: () => player.requests.length,
    });
  };
  const first = await playOn(await startRecorder({ dir: files.dir, upstreamUrl: model.url, isCompressed: true }));
  const player = await startRecordedModel(files.dir);
  expect(await playOn(player)).toEqual(first);
  expect([player.missing(), player.unused()]).toEqual([[], []]);

  expect(first).toMatchObject({ unlearned: [], lost: [], toothless: [], modelCallsOnTasks: 0 });
  expect(first.scores.flatMap(({ missed }) => missed)).toEqual([]);
  expect(new Set(first.scores.flatMap(({ misplaced }) => misplaced))).toEqual(new Set(["high value"]));
  expect(first.baseline.map(({ own }) => isRight(own))).toEqual([false, false]);
}, 60_000);

it("counts a withdrawn lesson that is still followed, and holds an exception above the lesson that it narrows", () => {
  const saying = (summary) => ({ isAnswer: true, summary, sections: [], draftForCustomer: null, offersWrite: false });
  const score = (lessons, subject, summary) =>
    scoreOf(lessons, { work: lessons[0].work, subject }, saying(summary), saying(""));
  const briefs = named("key account", "raise it on the call");
  expect(score(briefs, { seats: 20, owed: 1 }, "A key account.")).toMatchObject({
    missed: ["raise it on the call"],
    stillFollowed: ["key account"],
  });
  const payments = named("ping billing-ops", "not for expired cards");
  const pinged = (decline) => isRight(score(payments, { decline }, "Ping billing-ops."));
  expect(["do_not_honor", "expired_card", null].map(pinged)).toEqual([true, false, false]);
});

it("finds somebody to give each of the 30 lessons on, and tasks on which each applies", () => {
  const { lessons, tasks } = courseOf(LESSONS, 200, 1);
  const untried = LESSONS.filter(
    ({ work, applies }) => !tasks.some((task) => task.work === work && applies(task.subject)),
  );
  expect([lessons.length, untried]).toEqual([30, []]);
});
