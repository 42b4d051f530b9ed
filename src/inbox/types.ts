import type { Audience, EarlierMessage, Message, Person, Place, Task } from "../base/task.ts";
import type { Workplace } from "../work/workplace.ts";

/** Something that a full member of the team did. A surface turns away guests, outsiders and bots before this point. */
export interface Arrival {
  /** The same for every delivery of one message or click. Handling a key again repeats nothing. */
  key: string;
  from: Person;
  place: Place;
  audience: Audience;
}

export interface Incoming extends Arrival {
  text: string;
  /** A mention or a DM. Anything else is a plain reply in a thread, which may be meant for a teammate. */
  isAddressed: boolean;
  /** Whether the text mentions a person other than Knack. */
  mentionsOthers?: boolean;
  earlier?: EarlierMessage[];
  links?: string[];
  isDryRun?: boolean;
  /** The run that it replies to. By default, the newest in its thread. */
  aboutRun?: string;
}

export interface Press extends Arrival {
  name: string;
  target: string;
}

/** Resolves to a message for the presser alone, if there is one. */
export type ActionHandler = (knack: Workplace, press: Press) => Promise<Message | undefined | void>;

export interface CorrectionForm {
  runId: string;
  /** Says what the figures must come to. */
  intro: string;
  /** One for each figure key that the method declares, holding the answer's own amount as a person would type it. */
  fields: { key: string; label: string; value: string }[];
}

export interface FilledForm extends Arrival {
  runId: string;
  /** As typed, by figure key. */
  values: Record<string, string>;
  comment: string;
}

/** The one way in. Surfaces store an event as a job, and call this from the job. Replies leave through the outbox. */
export interface Inbox {
  hear(incoming: Incoming): Promise<void>;
  /** Whether Knack has been given a task in this thread. */
  knowsThread(place: Place): Promise<boolean>;
  /** Resolves to a message for the presser's eyes alone, if there is one: a refusal, a draft, a receipt. */
  press(press: Press): Promise<Message | undefined>;
  /** Throws a "refused" `KnackError` if this person may not correct the run. */
  correctionForm(runId: string, arrival: Arrival): Promise<CorrectionForm>;
  /** What is wrong with the typed values, by figure key. Quick enough to call before acknowledging the form. */
  formProblems(runId: string, values: Record<string, string>): Promise<Record<string, string>>;
  submitForm(form: FilledForm): Promise<void>;
}

/** A request that is about Knack itself. It resolves to the reply, or to undefined if the message is not for it. */
export type Command = (task: Task) => Promise<Message | undefined>;
