// The first step of a task: what is to be done about it, and by which method.
import { KnackError } from "../base/errors.ts";
import type { JsonObject } from "../base/json.ts";
import type { Task } from "../base/task.ts";
import { wordsIn } from "../base/text.ts";
import { type Edition, editionOf } from "../library/methods.ts";
import { isServed, isVisible, mayUse, requesterOf, toolsOpenTo } from "../library/scope.ts";
import type { Model } from "../model/types.ts";
import type { Method } from "../store/library-records.ts";
import type { Question, TraceEntry } from "../store/run-records.ts";
import { tokenize } from "./inputs/english.ts";
import { outOfScope, routingProfile, WHICH_METHOD } from "./route.ts";
import { chooseByModel, type ChosenJob, KNOWLEDGE, ORDER } from "./routing/by-model.ts";
import { fillByModel, fillByWords, type Situation } from "./routing/fill.ts";
import { termOf } from "./routing/parse-request.ts";
import { listedNames, readRequest, termsNear } from "./routing/reading.ts";
import { methodIdsOf } from "./routing/router.ts";
import { finderOf, identify, subjectOf } from "./subject.ts";
import type { Workplace } from "./workplace.ts";

export type Assignment =
  /** `leftOut` is what the request said beyond this job. `names` are left out too unless the look-up confirms them. */
  | {
      kind: "method";
      edition: Edition;
      inputs: JsonObject;
      leftOut?: string[];
      names?: string[];
      guessed?: Question | undefined;
    }
  /** It is to ask about one input before it runs. */
  | { kind: "doubt"; edition: Edition; inputs: JsonObject; question: Question }
  | { kind: "agent"; model: Model; text: string }
  /** `search` is the model's wording of the question. With no `otherwise`, finding nothing is passed over in silence. */
  | {
      kind: "knowledge";
      question: string;
      search?: string;
      near?: string[];
      isLeftOver?: boolean;
      otherwise?: Assignment;
    }
  /** `named` is the customer as the model read it. `otherwise` is for when there is no place to point to. */
  | { kind: "order"; named?: string | undefined; otherwise?: Assignment }
  | { kind: "question"; question: Question }
  | { kind: "refusal"; reason: string };

export interface Plan {
  assignments: Assignment[];
  /** The calls that it took to decide. */
  trace: TraceEntry[];
}

/** One task, with all that routing has found out about it. */
export interface Docket extends Situation {
  knack: Workplace;
  /** With those out of scope, so that their work does not fall to a neighbour or to the agent loop. */
  methods: Method[];
  usable: Method[];
}

const MOST_OFFERED = 10;
const MOST_CUSTOMERS = 6;

async function wasTaught({ store }: Workplace, { history: [first], shipped }: Method): Promise<boolean> {
  return shipped === null && (await store.versions.get(first?.versionId ?? ""))?.observationId != null;
}

export async function openDocket(knack: Workplace, task: Task): Promise<Docket> {
  const { store, router, model, policy } = knack;
  const requester = requesterOf(task);
  const visible = (await store.methods.list()).filter((method) => isVisible(method, requester));
  const usable = visible.filter((method) => mayUse(method, requester, policy));
  // Teaching never takes away: outside a taught method's scope, its work is the agent loop's, as it was before.
  const yields = await Promise.all(
    visible.map(
      (method) => !usable.includes(method) && model && isServed(requester, policy) && wasTaught(knack, method),
    ),
  );
  const methods = visible.filter((_, at) => !yields[at]);
  const [reading, subject] = await Promise.all([
    readRequest(router, task.text, methods.map(routingProfile)),
    subjectOf(knack, task),
  ]);
  return { knack, task, methods, usable, reading, subject };
}

const isServedHere = ({ knack, task }: Docket): boolean => isServed(requesterOf(task), knack.policy);

export function modelFor(docket: Docket): Model | undefined {
  return docket.usable.length > 0 || isServedHere(docket) ? docket.knack.model : undefined;
}

function withoutMethod(docket: Docket, text: string, model: Model | undefined): Assignment {
  const isOpen = isServedHere(docket);
  if (model && isOpen) return { kind: "agent", model, text };
  const titles = docket.usable.map(({ profile }) => `"${profile.title}"`).join(", ");
  const rest = isOpen ? "Other work needs a model, and none is set." : "I take no other work in this channel.";
  return { kind: "refusal", reason: `None of my methods does that.${titles && ` Here I can do ${titles}.`} ${rest}` };
}

async function editionFor({ knack, methods, usable }: Docket, methodId: string): Promise<Edition | Assignment> {
  const method = methods.find(({ profile }) => profile.id === methodId);
  if (!method) return { kind: "refusal", reason: `The method ${methodId} is no longer in use.` };
  return usable.includes(method) ? editionOf(knack.store, method) : { kind: "refusal", reason: outOfScope(method) };
}

/** A job that a person or an earlier model call has chosen the method for. */
export async function assignTo(
  docket: Docket,
  methodId: string,
  given: JsonObject | ChosenJob["inputs"] | undefined,
): Promise<Assignment> {
  const edition = await editionFor(docket, methodId);
  if ("kind" in edition) return edition;
  const { text } = docket.reading;
  const inputs = Array.isArray(given)
    ? fillByModel(docket, edition, { words: "", methodId, inputs: given }, text)
    : (given ?? fillByWords(docket, edition, text).inputs);
  return { kind: "method", edition, inputs };
}

/** Its "none of these" is final. */
export async function planByModel(docket: Docket, model: Model): Promise<Plan> {
  const { knack, task, methods, subject } = docket;
  const editions = await Promise.all(methods.map((method) => editionOf(knack.store, method)));
  const tools = toolsOpenTo(task, knack.tools);
  const { jobs, isCut, entry } = await chooseByModel(model, task, { editions, tools }, subject);
  const said = new Set(wordsIn(task.text));
  const assign = async (job: ChosenJob): Promise<Assignment> => {
    // Only the teammate's own words may stand for the request, since the model has read a customer's too.
    const isQuote = jobs.length > 1 && job.words !== "" && wordsIn(job.words).every((word) => said.has(word));
    const text = isQuote ? job.words : task.text;
    const valueOf = (input: string): string | undefined => job.inputs.find(({ name }) => name === input)?.value;
    const otherwise = withoutMethod(docket, isQuote ? `${task.text}\nDo only this part: ${text}` : text, model);
    if (job.methodId === KNOWLEDGE && isServedHere(docket))
      return { kind: "knowledge", question: task.text, search: valueOf("search") ?? text, otherwise };
    if (job.methodId === ORDER) return { kind: "order", named: valueOf("customer") };
    if (!methods.some(({ profile }) => profile.id === job.methodId)) return otherwise;
    const edition = await editionFor(docket, job.methodId ?? "");
    return "kind" in edition ? edition : { kind: "method", edition, inputs: fillByModel(docket, edition, job, text) };
  };
  const rest: Assignment[] = isCut
    ? [{ kind: "refusal", reason: `I do ${jobs.length} things for one request at most. Send me the rest on its own.` }]
    : [];
  return { assignments: [...(await Promise.all(jobs.map(assign))), ...rest], trace: [entry] };
}

/** One set of candidates for each customer, where the request lists several. "Smith and Sons" is tried whole first. */
async function customersListed(docket: Docket, edition: Edition, trace: TraceEntry[]): Promise<string[][]> {
  const { knack, task, reading } = docket;
  const customers = new Map<string, string[]>();
  const add = async (name: string): Promise<boolean> => {
    const { match, choices, trace: calls } = await identify(knack, task, edition, [name]);
    trace.push(...calls);
    if (match || choices.length > 0) customers.set(match?.value ?? name, [match ? match.value : name]);
    return match !== undefined;
  };
  for (const name of listedNames(reading).slice(0, MOST_CUSTOMERS)) {
    const parts = name.split(/ (?:and|&) /).slice(0, MOST_CUSTOMERS);
    if ((await add(name)) || parts.length === 1) continue;
    customers.delete(name);
    for (const part of parts) await add(part);
  }
  return customers.size > 1 ? [...customers.values()] : [];
}

/** A method that can do without a customer must not be stopped by a word that only looks like a name. */
async function withKnownNames(docket: Docket, edition: Edition, trace: TraceEntry[]): Promise<Docket> {
  const { knack, task, reading } = docket;
  const tried = reading.names.slice(0, MOST_CUSTOMERS);
  const found = await Promise.all(
    tried.map(({ text, alternatives }) => identify(knack, task, edition, [text, ...alternatives])),
  );
  trace.push(...found.flatMap((one) => one.trace));
  const known = tried.filter((_, at) => found[at]?.match ?? found[at]?.choices.length);
  return {
    ...docket,
    reading: { ...reading, names: known.length > 0 ? known : tried.filter(({ role }) => role === "owner") },
  };
}

/** "Can you take this one?" under a customer's question. Their words must not choose the work, so the teammate does. */
function isBareHandOver({ text, earlier, links }: Task): boolean {
  return earlier.length + links.length > 0 && tokenize(text).every(({ lower }) => termOf(lower)[1] === "minor");
}

function withoutJob(docket: Docket): Assignment {
  const { task, reading, usable } = docket;
  const offered = methodIdsOf(reading.route);
  const choices = usable
    .filter(({ profile }) => (offered.length > 0 ? offered.includes(profile.id) : isBareHandOver(task)))
    .slice(0, MOST_OFFERED)
    .map(({ profile }) => ({ label: profile.title, value: profile.id }));
  const text = `I am not sure what you are after. Do you mean ${choices.length === 1 ? "this" : "one of these"}?`;
  if (choices.length > 0) return { kind: "question", question: { input: WHICH_METHOD, text, choices } };
  const refusal = withoutMethod(docket, task.text, undefined);
  if (!isServedHere(docket)) return refusal;
  const isGeneral = reading.names.every(
    ({ strength, text: name }) => strength !== "firm" && name === name.toLowerCase(),
  );
  const near = isGeneral ? termsNear(reading.text, usable.map(routingProfile)) : [];
  const knowledge: Assignment = { kind: "knowledge", question: reading.text, near, otherwise: refusal };
  return reading.isOrder ? { kind: "order", otherwise: knowledge } : knowledge;
}

/** The plan where the request is plain: one job for one customer, whose method accounts for all that it says. */
export async function plainPlan(docket: Docket): Promise<Plan | undefined> {
  const { reading } = docket;
  const [job, another] = reading.jobs;
  if (!job || another || !reading.isCertain || reading.isOrder || reading.asides.length > 0) return undefined;
  const edition = await editionFor(docket, job.methodId);
  if ("kind" in edition) return { assignments: [edition], trace: [] };
  const { inputs, unread, times, negated } = fillByWords(docket, edition, job.text);
  const isOneName =
    new Set(reading.names.map(({ text }) => text.toLowerCase())).size <= 1 && listedNames(reading).length === 0;
  return unread.length + times.length === 0 && !negated && isOneName
    ? { assignments: [{ kind: "method", edition, inputs }], trace: [] }
    : undefined;
}

/** The best that can be done with no model. Each answer says what it left out. */
async function planByWords(docket: Docket): Promise<Plan> {
  const { reading } = docket;
  if (reading.jobs.length === 0) return { assignments: [withoutJob(docket)], trace: [] };
  const plan: Plan = { assignments: [], trace: [] };
  const loose = [...reading.asides];
  for (const { methodId, text } of reading.jobs) {
    const edition = await editionFor(docket, methodId);
    if ("kind" in edition) {
      plan.assignments.push(edition);
      continue;
    }
    const finder = finderOf(edition.version.recipe);
    const known = finder && !finder.input.required ? await withKnownNames(docket, edition, plan.trace) : docket;
    const { inputs, unread, times, negated, doubt, guessed } = fillByWords(known, edition, text, { mayGuess: true });
    if (negated) {
      const reason = `You asked about “${negated}”, and “${edition.method.profile.title}” would answer the opposite.`;
      plan.assignments.push({ kind: "refusal", reason });
      continue;
    }
    const customers = finder ? await customersListed(docket, edition, plan.trace) : [];
    const leftOut = [...unread, ...times, ...reading.asides];
    const names =
      customers.length > 0 || known.reading.names.length < 2 ? [] : known.reading.names.map((name) => name.text);
    const each = customers.length > 0 ? customers.map((one) => ({ ...inputs, [finder?.name ?? ""]: one })) : [inputs];
    plan.assignments.push(
      ...each.map((own): Assignment =>
        doubt
          ? { kind: "doubt", edition, inputs: own, question: doubt }
          : { kind: "method", edition, inputs: own, leftOut, names, guessed },
      ),
    );
    if (reading.isAsking) loose.push(...unread);
  }
  if (loose.length > 0 && isServedHere(docket))
    plan.assignments.push({ kind: "knowledge", question: loose.join(" "), isLeftOver: reading.asides.length === 0 });
  if (reading.isOrder) plan.assignments.push({ kind: "order" });
  return plan;
}

/** A model that is down costs only what words alone cannot tell. */
export async function planTask(docket: Docket): Promise<Plan> {
  const model = modelFor(docket);
  if (!model) return planByWords(docket);
  return planByModel(docket, model).catch((error: unknown) => {
    if (!(error instanceof KnackError) || docket.reading.jobs.length === 0) throw error;
    return planByWords(docket);
  });
}
