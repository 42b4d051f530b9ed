import { describe, expect, it } from "vitest";
import { submit } from "../../src/check/gate.ts";
import { entryFor } from "../../src/library/suite.ts";
import { candidateFrom } from "../../src/manage/folders.ts";
import { FREE_POSTAGE, ruleOf, saying, SAYS_FREE } from "../rules/support.ts";
import { GIVES_UP } from "../support/revisions.ts";
import { MAYA, OLIVE, SAM } from "../support/team.ts";
import { signIn } from "../web/support.ts";
import { caseFor, folderWith, INGRID, KWAME, LUCIA, LUMPED, openShop, revisionTo, RIGHT } from "./shop.ts";

const withCases = (folder) => ({ ...folder, checks: [INGRID, KWAME, LUCIA].map((buyer) => caseFor(buyer)) });
const reworded = (script) => folderWith(script.replace('" paid."', '" has paid."'));

describe("a fix", () => {
  // Lucia pays no postage, so mending it changes none of her figures.
  async function correctedWith(...revisions) {
    const shop = await openShop(
      folderWith(
        LUMPED.replace("= [part", "= (order.postage === 0 ? [part('goods'), part('postage')] : [part").replace(
          '"postage")];',
          '"postage")]);',
        ),
      ),
      { revise_method: revisions },
    );
    await shop.askAbout(LUCIA);
    const thread = await shop.askAbout(INGRID);
    await thread.reply("goods=41 postage=7");
    return { shop, thread };
  }
  const REWORDS = revisionTo(reworded(RIGHT));

  it("may differ in anything where the figures change, and asks nobody", async () => {
    const onlyWithPostage = RIGHT.replace('" paid."', '(order.postage ? " paid, with postage." : " paid.")');
    const { shop, thread } = await correctedWith(revisionTo(folderWith(onlyWithPostage)));
    expect(thread.lastReply()).toContain("paid, with postage.");
    expect([await shop.current(), shop.slack.dms(MAYA), shop.slack.dms(OLIVE)]).toEqual([2, [], []]);
  });

  it("goes back to the proposer with the answers that it rewords elsewhere", async () => {
    const { shop } = await correctedWith(REWORDS, revisionTo(folderWith(RIGHT)));
    const feedback = shop.model.askedFor("revise_method")[1].messages.at(-1).content;
    expect(feedback).toContain("It changes 1 answer beyond what was asked, in the summary.");
    expect(feedback).toMatch(/Before: .* paid\. After: .* has paid\./);
    expect([await shop.current(), shop.slack.dms(MAYA), shop.slack.dms(OLIVE)]).toEqual([2, [], []]);
  });

  it.each([
    ["its last try", [REWORDS, REWORDS, REWORDS]],
    ["an earlier try, if the proposer gives up", [REWORDS, GIVES_UP]],
  ])("then puts %s to the teacher, side by side", async (_, revisions) => {
    const { shop, thread } = await correctedWith(...revisions);
    expect(thread.text()).toContain("waits for Maya to compare its answers");
    const [dm, ...more] = shop.slack.dms(MAYA);
    expect(dm.text).toContain("2 of 2 replayed answers change.");
    expect(dm.text).toMatch(
      /Lucia Ferraro, 5 Nov 2026\s+Before[^]*Lucia Ferraro paid\.\s+After[^]*Lucia Ferraro has paid\./,
    );
    expect([more, shop.slack.dms(OLIVE), await shop.current()]).toEqual([[], [], 1]);

    await shop.slack.click(SAM, dm, "Approve");
    await shop.settle();
    expect(await shop.current()).toBe(1);
    await shop.clickInDm(MAYA, "Approve");
    expect(await shop.current()).toBe(2);
    expect(thread.lastReply()).toContain("Ingrid Solberg has paid.");
  });

  it("asks before it gives an amount that is not in the records, even where the figures change", async () => {
    const promising = revisionTo(saying('facts: order.postage ? ["We will refund $3.50."] : []'));
    const { shop } = await correctedWith(promising, GIVES_UP);
    expect(shop.slack.dms(MAYA)[0].text).toContain("Not from the records or the lesson: $3.50.");
    expect(await shop.current()).toBe(1);
  });
});

describe("a candidate with a rule behind it", () => {
  async function verdictOn(parent, candidate, kind, state, rule = FREE_POSTAGE) {
    const shop = await openShop(withCases(parent));
    const { store } = shop.knack;
    const { check } = entryFor("orders", ruleOf(rule), "2026-11-05T10:00:00.000Z");
    await store.checks.put(check.id, { ...check, origin: "correction", state });
    const change = candidateFrom(candidate, await store.methods.get("orders"), {
      kind,
      author: "Knack",
      reason: "A lesson.",
    });
    const { state: outcome, reasons } = await submit(shop.knack, {
      ...change,
      profile: null,
      checks: null,
      targetCheckId: check.id,
    });
    return [outcome, ...reasons];
  }
  const facts = (free, other = "[]") => saying(`facts: order.postage === 0 ? ${free} : ${other}`);
  const SENT = '["It was sent. It arrived."]';

  it.each([
    ["adds a sentence", facts('["It was sent. Postage was free. It arrived."]', SENT), ["promoted"]],
    [
      "adds one and moves the others",
      facts('["It arrived.", "Postage was free.", "It was sent."]', SENT),
      ["promoted"],
    ],
    [
      "rewrites one",
      facts('["It was sent for free. It arrived."]', SENT),
      ["waiting", "It rewrites sentences in 1 answer."],
    ],
    [
      "adds it where the rule is not broken",
      facts('["It was sent. It arrived. Free!"]', '["It was sent. It arrived. Not free."]'),
      ["waiting", "It changes 2 answers beyond what was asked, in the confirmed facts."],
    ],
    [
      "adds it to a part that the rule does not name",
      saying(`facts: ${SENT}`, 'openQuestions: order.postage ? [] : ["Why free?"]'),
      ["waiting", "It changes 1 answer beyond what was asked, in the open questions."],
    ],
  ])("follows the rule, and %s", async (_, candidate, outcome) => {
    expect(await verdictOn(saying(`facts: ${SENT}`), candidate, "rework", "proposed")).toEqual(outcome);
  });

  it.each([
    ["changes only answers that the rule was about", folderWith(RIGHT), ["promoted"]],
    ["changes others too", reworded(RIGHT), ["waiting", "It changes 2 answers beyond what was asked, in the summary."]],
  ])("withdraws the rule, which it need not pass, and %s", async (_, candidate, outcome) => {
    expect(await verdictOn(saying(SAYS_FREE), candidate, "withdrawal", "retired")).toEqual(outcome);
  });
});

describe("an edit that rewords answers", () => {
  it("counts an answer from a DM, and shows it to nobody else", async () => {
    const shop = await openShop(folderWith(RIGHT));
    await shop.askAbout(INGRID);
    await shop.dm(`Break down the order for ${KWAME}`);
    const { id } = await shop.propose(reworded(RIGHT));
    await shop.settle();
    const pageFor = async (user) => (await (await signIn(shop, user)).get(`/candidates/${id}`)).text;

    for (const text of [shop.ownersDm(), await pageFor(OLIVE)]) {
      expect(text).toContain("2 of 2 replayed answers change. Those that were asked in private are not shown.");
      expect(text).toMatch(/Ingrid Solberg, 5 Nov 2026[^]*Ingrid Solberg paid\.[^]*Ingrid Solberg has paid\./);
      expect(text).not.toContain(KWAME);
    }
    expect(await pageFor(MAYA)).toContain("Kwame Boateng has paid.");
  });

  it.each([
    ["the reply for the customer", (words) => saying(`reply: "Hello, ${words}."`)],
    [
      "the arithmetic",
      (words) => saying(`figures: figures.map((one) => ({ ...one, arithmetic: [{ text: "${words}" }] }))`),
    ],
    [
      "the findings",
      (name) => {
        const { recipe, ...folder } = saying(
          'findings: [{ key: "posted", value: order.postage > 0, cites: [order.id + ".postage"] }]',
        );
        return { ...folder, recipe: { ...recipe, findings: { posted: { name, type: "yesNo" } } } };
      },
    ],
  ])("is seen if it changes only %s", async (part, folderSaying) => {
    const shop = await openShop(withCases(folderSaying("one thing")));
    const { reasons } = await shop.propose(withCases(folderSaying("another")));
    expect(reasons).toEqual([`It changes 3 answers, in ${part}.`]);
  });

  it("is seen if it only starts to offer a draft for the customer", async () => {
    const folder = withCases(folderWith(RIGHT));
    const { reasons } = await (
      await openShop(folder)
    ).propose({ ...folder, profile: { ...folder.profile, customerDraft: true } });
    expect(reasons).toEqual(["It changes 3 answers, in the reply for the customer."]);
  });
});

describe("a shipped upgrade", () => {
  it("is installed, and its owners are told what reads differently", async () => {
    const shop = await openShop(withCases(folderWith(RIGHT)));
    expect(await shop.release(withCases(reworded(RIGHT)))).toEqual([]);
    await shop.settle();
    expect(await shop.current()).toBe(2);
    expect(shop.ownersDm()).toMatch(/orders v2 the default[^]*3 of 3 replayed answers change[^]*has paid\./);
  });

  it("tells nobody if nothing does", async () => {
    const shop = await openShop(withCases(folderWith(RIGHT)));
    await shop.release(withCases(folderWith(`// Minor units.\n${RIGHT}`)));
    await shop.settle();
    expect([await shop.current(), shop.slack.dms(OLIVE)]).toEqual([2, []]);
  });
});
