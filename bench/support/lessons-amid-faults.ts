// Lessons for `bench faults`. They go to a small method of their own, whose gate is quick enough to end between two
// kills. The first corrects an amount, and each of the others leaves a rule. The model's replies are scripted.
import { stringify } from "yaml";
import type { Loopback } from "../../src/demo/loopback.ts";
import type { At } from "../../src/demo/slack/index.ts";
import type { TestStandIns } from "../../test/support/stand-ins.ts";
import { loadEdition } from "../../src/library/methods.ts";
import { OPERATOR_AS_OWNER } from "../../src/library/scope.ts";
import { proposeFolder } from "../../src/manage/folders.ts";
import { parseFolder } from "../../src/method/folder.ts";
import { reading, writtenRule } from "../../test/support/revisions.ts";
import { type ScriptedReplies, startScriptedModel } from "../../test/support/scripted-model.ts";
import { atMost, type Figure } from "../figure.ts";
import type { Customer } from "./customers.ts";
import { openLibrary } from "./library.ts";

const ID = "ledger";
const requestFor = (who: string): string => `Tally the ledger of ${who} and leave a note`;

const METHOD = {
  id: ID,
  title: "Tally a ledger",
  description: "Tallies a customer's ledger.",
  routing: { examples: [requestFor("a@firm.example"), "Tally the ledger of Acme", "Tally their ledger"] },
  scope: { tools: ["intercom.contacts.find", "intercom.contacts.addNote", "stripe.invoices.list"] },
  inputs: { customer: { description: "The customer.", type: "candidates", from: ["email"], required: true } },
  figures: { latest: "Latest" },
  steps: [
    { id: "who", tool: "intercom.contacts.find", args: { candidates: "inputs.customer" }, confirms: "customer" },
    {
      id: "billed",
      tool: "stripe.invoices.list",
      args: { customer: "steps.who.contact.custom_attributes.stripe_customer_id" },
    },
    { id: "answer", script: "answer.js", args: { invoices: "steps.billed.invoices" } },
    {
      id: "note",
      tool: "intercom.contacts.addNote",
      args: { contactId: "steps.who.contact.id", report: "steps.answer" },
    },
  ],
  report: "steps.answer",
};

/** It takes the wrong invoice until it is corrected. */
const SCRIPT = `export default ({ invoices }) => {
  const { id, amount_due: amount, currency } = invoices[1];
  const figures = [{ key: "latest", label: "Latest", amount, currency, cites: [id + ".amount_due"] }];
  return { summary: "The ledger is tallied.", figures, facts: [/* more */] };
};`;
/** What the first of a customer's two invoices comes to. */
const FIRST_INVOICE = 60_000;

const topicOf = (lesson: number): string => `topic${String.fromCharCode(97 + lesson)}`;
const remarkOn = (topic: string): string => `Mind the ${topic}.`;
const TAUGHT = /From now on, mention the (topic\w)/;

const REPLIES: ScriptedReplies = {
  read_reply: ({ text }) => reading("way_of_working", { lesson: TAUGHT.exec(text)?.[0] }),
  write_rule({ text }) {
    const topic = TAUGHT.exec(text)?.[1];
    return writtenRule(`Mention the ${topic}.`, { holds: `answer.facts.join().includes("${topic}")` });
  },
  revise_method({ text }) {
    const topic = TAUGHT.exec(text)?.[1];
    const [find, replace] = topic ? ["/* more */", `"${remarkOn(topic)}", /* more */`] : ["invoices[1]", "invoices[0]"];
    const edits = [{ path: "answer.js", find, replace }];
    return { outcome: "revised", edits, files: [], cites: [], explanation: "It follows the lesson now." };
  },
};

interface Thread extends Customer {
  at: At;
  clicks: number;
  isTaught: boolean;
}

export interface Lessons extends AsyncDisposable {
  /** The servers' settings for the model. */
  env: Record<string, string>;
  model: Loopback;
  threads: Thread[];
  askNext(): Promise<void>;
  /** Replies with its lesson in each thread that has its answer by now. */
  teachWhereAnswered(): Promise<void>;
  /** How many threads have been told of a new version. */
  learned(): number;
  figures(engine: string): Promise<Figure[]>;
}

/** Each of these customers gives one lesson its thread. */
export async function prepareLessons(
  { slack, intercom }: TestStandIns,
  env: Record<string, string>,
  customers: Customer[],
): Promise<Lessons> {
  {
    await using app = await openLibrary(env);
    const folder = parseFolder({ "method.yaml": stringify(METHOD), "answer.js": SCRIPT }, app.knack.tools);
    const { state, reasons } = await proposeFolder(app.knack, folder, OPERATOR_AS_OWNER, "A method to teach.");
    if (state !== "promoted") throw new Error(reasons.join(" "));
  }
  const model = await startScriptedModel(REPLIES);
  const threads: Thread[] = [];
  const textsIn = ({ at }: Thread): string[] => slack.replies(at).map(({ text }) => text);
  const promotionsIn = (thread: Thread): number =>
    slack.replies(thread.at).filter(({ text }) => /\bis now the default\b/.test(text)).length;

  async function figures(engine: string): Promise<Figure[]> {
    await using app = await openLibrary(env);
    const { store } = app.knack;
    const observations = await store.observations.list({ method_id: ID });
    const { version, number } = await loadEdition(store, ID);
    const outcomes = threads.map((thread, index) => {
      const own = observations.filter(({ place, by }) => by && place.thread === thread.at.thread);
      const change = index === 0 ? "invoices[0]" : remarkOn(topicOf(index));
      const changes = (version.recipe.scripts["answer.js"] ?? "").split(change).length - 1;
      const notes = intercom.notes.filter(({ contactId }) => contactId === thread.contactId).map(({ body }) => body);
      const said = textsIn(thread);
      // An answer that was given before the amount was put right may get one correcting note.
      const corrections = notes.filter((body) => body.includes("Correction:")).length;
      const counts = [own.length, changes, promotionsIn(thread), notes.length - corrections];
      const isLost = own[0]?.state !== "learned" || counts.includes(0) || (index === 0 && corrections === 0);
      const isDoubled = [...counts, corrections].some((count) => count > 1) || new Set(said).size < said.length;
      if (isLost || isDoubled) console.error(`Lesson ${index} is ${own[0]?.state}, with`, counts, corrections, said);
      return { isLost, isDoubled };
    });
    return [
      atMost(`${engine}: lessons that were lost`, outcomes.filter(({ isLost }) => isLost).length, 0),
      atMost(`${engine}: lessons with anything doubled`, outcomes.filter(({ isDoubled }) => isDoubled).length, 0),
      atMost(`${engine}: versions that no lesson accounts for`, Math.max(0, number - 1 - threads.length), 0),
    ];
  }

  return {
    env: { OPENAI_BASE_URL: model.url, KNACK_MODEL_REVIEW: "off", KNACK_MODEL_TIMEOUT_MS: "5000" },
    model,
    threads,
    figures,
    learned: () => threads.filter((thread) => promotionsIn(thread) > 0).length,
    async askNext(): Promise<void> {
      const customer = customers[threads.length];
      const at = await slack.mention(customer.asker, "C0SUPPORT", requestFor(customer.email));
      threads.push({ ...customer, at, clicks: 0, isTaught: false });
    },
    async teachWhereAnswered(): Promise<void> {
      for (const [index, thread] of threads.entries()) {
        if (thread.isTaught || !textsIn(thread).some((text) => text.includes("The ledger is tallied"))) continue;
        thread.isTaught = true;
        const amount = `latest=${(FIRST_INVOICE + thread.delta) / 100}`;
        const words = index === 0 ? amount : `From now on, mention the ${topicOf(index)}`;
        await slack.reply(thread.asker, thread.at, `@Knack ${words}`);
      }
    },
    [Symbol.asyncDispose]: () => model.close(),
  };
}
