import { Rule } from "../../src/method/checks.ts";
import { folderWith, openShop, revisionTo, RIGHT } from "../gate/shop.ts";
import { MAYA } from "../support/team.ts";
import { reading, ruleScript as script, writtenRule } from "../support/revisions.ts";

export const ORDER = "calls[0].result.matches[0].order";
export const SAID = '[answer.summary, ...answer.facts, ...answer.openQuestions].join(" ")';

/** It applies to Lucia's order alone. */
export const FREE_POSTAGE = {
  title: "Say so when postage is free.",
  applies: script(`${ORDER}.postage === 0`),
  holds: script(`/free/i.test(${SAID}) ? [] : ["it does not say that postage is free"]`),
  parts: ["facts"],
};
export const SAYS_FREE = 'facts: order.postage === 0 ? ["Postage was free."] : []';

export const ruleOf = (fields) => Rule.parse({ kind: "rule", name: "free", words: "tell me if its free", ...fields });

/** The shop's method, with these fields in its report. */
export const saying = (...fields) =>
  folderWith(RIGHT.replace("unexplained };", `unexplained, ${fields.join(", ")} };`));

export const GIVES_UP = { outcome: "gave_up", files: [], cites: [], explanation: "I see no way." };
export const FREE = writtenRule(FREE_POSTAGE.title, {
  applies: `${ORDER}.postage === 0`,
  holds: `/free/i.test(${SAID}) ? [] : ["it does not say that postage is free"]`,
});

/** The shop, with a model whose next replies each test scripts. */
export async function openSchool(folder = folderWith(RIGHT)) {
  const shop = await openShop(folder, {});
  const { replies } = shop.model;
  const inTurn = (list, last) => () => list.shift() ?? last;
  const expectRevisions = (...folders) => (replies.revise_method = inTurn(folders.map(revisionTo), GIVES_UP));
  expectRevisions();
  return Object.assign(shop, {
    expectRevisions,
    /** Asks about a buyer, and replies with a lesson. `rules` and `revisions` are the model's tries. */
    async teach(buyer, words, rules, revisions = [], { user = MAYA, inDm = false } = {}) {
      replies.read_reply = () => reading("way_of_working", { lesson: words });
      replies.write_rule = inTurn([rules].flat());
      expectRevisions(...revisions);
      const request = `Break down the order for ${buyer}`;
      const thread = await (inDm ? shop.dm(request, user) : shop.ask(request, { user }));
      await thread.reply(words);
      return thread;
    },
    answerFor: async (buyer) => (await shop.askAbout(buyer)).replies()[0].text,
    lessons: async () => (await shop.knack.store.observations.list()).map(({ state }) => state),
    decisions: async () => (await shop.knack.store.history.list()).filter(({ event }) => event === "asked").length,
  });
}
