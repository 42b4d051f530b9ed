// What speaks against an answer that nobody has disputed. Whatever shows its figures has to say so.
import { KnackError } from "../base/errors.ts";
import type { Observation } from "../store/library-records.ts";
import type { Run } from "../store/run-records.ts";
import type { Workplace } from "./workplace.ts";

type Keeper = Pick<Workplace, "store">;

const markOf = (run: Run): string => `shown-wrong:${run.id}`;

/** These say that an answer is wrong, so their checks bind whether or not a revision passes them. */
export const binds = ({ kind }: Observation): boolean => kind === "correction" || kind === "review";

export async function hasOpenCorrection({ store }: Keeper, methodId: string): Promise<boolean> {
  const open = await store.observations.list({ method_id: methodId, state: "open" });
  return open.some(binds);
}

/** The label of the later version that gives other figures on this answer's records. */
export async function shownWrongBy({ store }: Keeper, run: Run): Promise<string | undefined> {
  const label = await store.marks.get(markOf(run));
  return typeof label === "string" ? label : undefined;
}

export function setShownWrong({ store }: Keeper, run: Run, label: string | undefined): Promise<void> {
  return label ? store.marks.put(markOf(run), label) : store.marks.remove(markOf(run));
}

export async function refuseIfShownWrong(knack: Keeper, run: Run): Promise<void> {
  const later = await shownWrongBy(knack, run);
  if (later)
    throw new KnackError(
      "refused",
      `${later} shows that that answer was wrong. If its figures were right, send them as a correction: name=amount.`,
    );
}

export async function doubtAbout(knack: Keeper, run: Run): Promise<string | undefined> {
  if (!run.method || !run.report || run.attributedTo || run.supersededBy) return undefined;
  const later = await shownWrongBy(knack, run);
  if (later) return `${later} shows that this answer was wrong. Do not pass these figures on.`;
  return (await hasOpenCorrection(knack, run.method.id))
    ? "This method has an open correction that it does not pass yet, so check these figures."
    : undefined;
}
