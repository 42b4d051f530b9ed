import { changeSuite, setCheckState } from "../library/suite.ts";
import type { Expectations } from "../method/checks.ts";
import type { Observation } from "../store/library-records.ts";
import type { Workplace } from "../work/workplace.ts";

const firstSectionOf = ({ assert }: Expectations): string | undefined =>
  assert?.find(({ that }) => that.startsWith("sections[0] =="))?.that;

const forbids = (a: Expectations, b: Expectations): boolean =>
  a.calls?.forbidden?.some((tool) => b.calls?.required?.includes(tool)) ?? false;

function clash(a: Expectations, b: Expectations): boolean {
  const [first, second] = [firstSectionOf(a), firstSectionOf(b)];
  return (first !== undefined && second !== undefined && first !== second) || forbids(a, b) || forbids(b, a);
}

/** No version can follow two opposite lessons, so a teammate's new one replaces their own earlier one. */
export function replaceOwnLessons({ store }: Workplace, lesson: Observation): Promise<void> {
  return changeSuite(store, lesson.methodId, async (tables) => {
    for (const earlier of await tables.observations.list({ method_id: lesson.methodId })) {
      if (earlier.id === lesson.id) return;
      if (earlier.kind !== "working" || earlier.by?.id !== lesson.by?.id || !clash(earlier.expect, lesson.expect))
        continue;
      if (earlier.checkId) await setCheckState(tables, earlier.checkId, "retired");
      await tables.observations.put(earlier.id, { ...earlier, state: "withdrawn" });
    }
  });
}
