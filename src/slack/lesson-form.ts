// The two forms behind a lesson's buttons in App Home. Each adds one typed field to the click.
import type { App } from "@slack/bolt";
import { z } from "zod";
import { causeOf } from "../base/log.ts";
import type { HomeContext } from "../inbox/home.ts";
import { visibilityOf } from "../library/scope.ts";
import { requireLesson } from "../library/suite.ts";
import { LONGEST_NARROWING } from "../manage/lessons.ts";
import { GIVE_LESSON, NARROW_LESSON } from "../manage/rulebook.ts";
import { plainText, toBlockKit } from "./blocks.ts";
import { modalFrame, openModal } from "./form.ts";
import { explain, type Origin, type Reception } from "./reception.ts";

const CALLBACK_ID = "knack:lesson";
const MOST_LABEL_CHARS = 150;
const FIELD = "typed";

const FormName = z.enum([NARROW_LESSON, GIVE_LESSON]);
const FORMS = {
  [NARROW_LESSON]: { title: "Narrow a lesson", submit: "Narrow", label: "Where should it apply?", key: "words" },
  [GIVE_LESSON]: { title: "Give a lesson", submit: "Give", label: "To which method?", key: "methodId" },
};

const Subject = z.object({ name: FormName, id: z.string(), page: z.string() });
const Submission = z.object({
  user: z.object({ id: z.string() }),
  view: z.object({
    id: z.string(),
    private_metadata: z.string(),
    state: z.object({
      values: z.object({ [FIELD]: z.object({ [FIELD]: z.object({ value: z.string().nullish() }) }) }),
    }),
  }),
});

export const isLessonForm = (name: string): name is z.infer<typeof FormName> => FormName.safeParse(name).success;

/** `subject.page` is the page of App Home to come back to. */
export function openLessonForm(
  reception: Reception,
  { knack, members }: HomeContext,
  origin: Origin,
  triggerId: string,
  subject: z.infer<typeof Subject>,
): Promise<void> {
  return openModal(reception, origin, triggerId, async ({ from }) => {
    const { title, submit, label } = FORMS[subject.name];
    const [lesson, visibility] = [
      await requireLesson(knack.store, subject.id),
      await visibilityOf(knack, members, from),
    ];
    const takers = visibility.methods
      .filter(({ profile: { id }, isRetired }) => id !== lesson.methodId && !isRetired && visibility.owns(id))
      .map(({ profile }) => profile.id);
    const hint =
      subject.name === GIVE_LESSON
        ? `Type one of these: ${takers.join(", ")}.`
        : "For example: only for annual plans. Other answers will no longer follow it.";
    const words = visibility.canRead(lesson.audience) ? `“${lesson.text}”` : "A lesson that was given in private.";
    return {
      ...modalFrame(title, submit),
      callback_id: CALLBACK_ID,
      private_metadata: JSON.stringify(subject),
      blocks: [
        ...toBlockKit([
          { kind: "text", text: words },
          { kind: "footnote", text: hint },
        ]),
        {
          type: "input",
          block_id: FIELD,
          label: plainText(label, MOST_LABEL_CHARS),
          element: { type: "plain_text_input", action_id: FIELD, max_length: LONGEST_NARROWING },
        },
      ],
    };
  });
}

interface FormPress {
  user: string;
  viewId: string;
  page: string;
  press: { name: string; target: string };
}

export function listenForLessonForms(
  app: App,
  { log }: Reception,
  queuePress: (press: FormPress) => Promise<unknown>,
): void {
  app.view(CALLBACK_ID, async ({ body, ack }) => {
    const { user, view } = Submission.parse(body);
    const { name, id, page } = Subject.parse(JSON.parse(view.private_metadata));
    const target = JSON.stringify({ id, [FORMS[name].key]: view.state.values[FIELD][FIELD].value?.trim() ?? "" });
    try {
      await queuePress({ user: user.id, viewId: view.id, page, press: { name, target } });
    } catch (error) {
      log.error({ cause: causeOf(error) }, "a form could not be stored");
      return ack({ response_action: "errors", errors: { [FIELD]: explain(error) } });
    }
    await ack();
  });
}
