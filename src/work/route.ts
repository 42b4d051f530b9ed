// The first step of a task: which method is to do it, if any.
import type { JsonObject } from "../base/json.ts";
import type { Task } from "../base/task.ts";
import { wordSet } from "../base/text.ts";
import { type Edition, editionOf } from "../library/methods.ts";
import { isServed, isVisible, mayUse, requesterOf } from "../library/scope.ts";
import type { Model } from "../model/types.ts";
import type { Method } from "../store/library-records.ts";
import type { Question, TraceEntry } from "../store/run-records.ts";
import { chooseByModel, routingProfile } from "./choose-method.ts";
import { tokenize } from "./inputs/tokens.ts";
import type { Workplace } from "./workplace.ts";

/** The `input` of a question about which method is meant. No real input can have this name. */
export const WHICH_METHOD = "$method";

/** `trace` holds the model call that chose, where one did. A method with no `inputs` reads them from the request. */
export type Assignment = { trace?: TraceEntry[] } & (
  | { kind: "method"; edition: Edition; inputs: JsonObject | undefined }
  | { kind: "agent"; model: Model }
  | { kind: "question"; question: Question }
  | { kind: "refusal"; reason: string }
);

const MOST_OFFERED = 10;
const HAND_OVER = wordSet(`
  a at can check could for handle have help here hey hi into it look me on one over please pls take thanks this u us with
  would you yours`);

/** "Can you take this one?" under a customer's question. Their words must not choose the work, so the teammate does. */
function isBareHandOver({ text, earlier, links }: Task): boolean {
  return earlier.length + links.length > 0 && tokenize(text).every(({ lower }) => HAND_OVER.has(lower));
}

export function outOfScope({ profile }: Method): string {
  return `"${profile.title}" is not open to you here. One of its owners can change its scope.`;
}

function withoutMethod({ model, policy }: Workplace, task: Task, usable: Method[]): Assignment {
  const isOpen = isServed(requesterOf(task), policy);
  if (model && isOpen) return { kind: "agent", model };
  const titles = usable.map(({ profile }) => `"${profile.title}"`).join(", ");
  const rest = isOpen ? "Other work needs a model, and none is set." : "I take no other work in this channel.";
  return { kind: "refusal", reason: `None of my methods does that.${titles && ` Here I can do ${titles}.`} ${rest}` };
}

export async function routeTask(
  knack: Workplace,
  task: Task,
  known: { methodId?: string; inputs?: JsonObject },
): Promise<Assignment> {
  const { store, router, model, policy } = knack;
  const requester = requesterOf(task);
  const visible = (await store.methods.list()).filter((method) => isVisible(method, requester));
  const usable = visible.filter((method) => mayUse(method, requester, policy));
  const assign = (edition: Edition, inputs: JsonObject | undefined): Assignment =>
    usable.includes(edition.method)
      ? { kind: "method", edition, inputs }
      : { kind: "refusal", reason: outOfScope(edition.method) };

  // Routing looks at methods out of scope too, so that their work does not fall to a neighbour or to the agent loop.
  const route = known.methodId
    ? { kind: "routed" as const, methodId: known.methodId }
    : await router.route(task.text, visible.map(routingProfile));
  if (route.kind === "routed") {
    const method = visible.find(({ profile }) => profile.id === route.methodId);
    if (!method) return { kind: "refusal", reason: `The method ${route.methodId} is no longer in use.` };
    return assign(await editionOf(store, method), known.inputs);
  }

  if (model && visible.length > 0 && (usable.length > 0 || isServed(requester, policy))) {
    const editions = await Promise.all(visible.map((method) => editionOf(store, method)));
    const { edition, inputs, entry } = await chooseByModel(model, task, editions);
    return { ...(edition ? assign(edition, inputs) : withoutMethod(knack, task, usable)), trace: [entry] };
  }
  const choices = usable
    .filter(({ profile }) => (route.kind === "unsure" ? route.methodIds.includes(profile.id) : isBareHandOver(task)))
    .slice(0, MOST_OFFERED)
    .map(({ profile }) => ({ label: profile.title, value: profile.id }));
  if (choices.length === 0) return withoutMethod(knack, task, usable);
  const text = "I am not sure what you are after. Do you mean one of these?";
  return { kind: "question", question: { input: WHICH_METHOD, text, choices } };
}
