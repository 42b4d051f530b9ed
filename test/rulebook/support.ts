import { visibilityOf } from "../../src/library/scope.ts";
import { rulebook } from "../../src/manage/rulebook.ts";
import { folderWith, RIGHT } from "../gate/shop.ts";
import { openSchool, SAID } from "../rules/support.ts";
import { writtenRule } from "../support/revisions.ts";
import { MAYA } from "../support/team.ts";

/** The shop's method, with a line of code for each remark. Each line may add to `facts`. */
export const remarking = (...lines) =>
  folderWith(
    RIGHT.replace(
      "  return {",
      `  const facts = [];\n${lines.map((line) => `  ${line}\n`).join("")}  return {`,
    ).replace("unexplained };", "unexplained, facts };"),
  );

export const remark = (text) => `facts.push("${text}");`;
export const [THANKS, HELLO] = [remark("Say thanks."), remark("Say hello.")];
export const ruleFor = (word, fields) => writtenRule(`Say ${word}.`, { holds: `/${word}/.test(${SAID})`, ...fields });

export async function openRulebook(folder = remarking()) {
  const shop = await openSchool(folder);
  const entries = async (user = MAYA) => {
    const { knack, members } = shop.app;
    return rulebook(knack.store, await visibilityOf(knack, members, await members.person(user)));
  };
  return Object.assign(shop, {
    entries,
    entry: async (words, user) => (await entries(user)).find((one) => one.words.includes(words)),
    async clickAtHome(user, label, target) {
      await shop.slack.click(user, "home", label, target);
      await shop.settle();
      return shop.slack.home(user);
    },
  });
}
