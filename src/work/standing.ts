// How far an answer can be trusted. Its warning, buttons, draft, note, line in a list and JSON all read this.
import { idFor } from "../base/json.ts";
import { expectationsIn } from "../library/suite.ts";
import { bindsValues } from "../method/checks.ts";
import { currencyOf, formatAmount, type Report } from "../method/report.ts";
import type { Run } from "../store/run-records.ts";
import type { Tables } from "../store/store.ts";

export type StandingKind = keyof typeof STANDING_LABELS;

export interface Standing {
  kind: StandingKind;
  label: string;
  /** Stands above the figures wherever they are shown. */
  warning: string | null;
  /** Why it may not be confirmed, written down, or drafted for a customer. Null where it may. */
  whyNotConfirm: string | null;
  whyNotWrite: string | null;
  whyNotDraft: string | null;
}

export const STANDING_LABELS = {
  superseded: "Superseded",
  asked: "Asked back",
  failed: "No answer",
  quoted: "Quoted",
  disputed: "Disputed",
  wrong: "Shown wrong",
  unconfirmed: "Unconfirmed",
  attributed: "A teammate's figures",
  unchecked: "Unchecked",
  confirmed: "Confirmed",
  doubted: "Open correction",
  corrected: "Corrected",
  answered: "Answered",
};

const KEEP_BACK = "Do not pass these figures on.";

/** The mark holds the label of the later version that gives other figures on the answer's records. */
export const shownWrongMark = (run: Run): string => `shown-wrong:${run.id}`;

/** An open check on a shortcut or on wording casts no doubt on figures. */
export async function hasOpenCorrection(store: Tables, methodId: string): Promise<boolean> {
  const open = await store.checks.getMany((await store.methods.get(methodId))?.openChecks ?? []);
  return open.values().some((check) => bindsValues(expectationsIn(check)));
}

export const confirmationIdOf = (run: Pick<Run, "id">): string => idFor("chk", run.id, "confirmed");

/** "Looks right" vouches for an answer only while its case binds. */
async function isSetAside(store: Tables, run: Run): Promise<boolean> {
  const check = await store.checks.get(confirmationIdOf(run));
  return check !== undefined && check.state !== "active";
}

function standing(kind: StandingKind, rest: Partial<Standing> = {}): Standing {
  return {
    kind,
    label: STANDING_LABELS[kind],
    warning: null,
    whyNotConfirm: null,
    whyNotWrite: null,
    whyNotDraft: null,
    ...rest,
  };
}

function unusable(kind: StandingKind, warning: string | null, why: string): Standing {
  return standing(kind, { warning, whyNotConfirm: why, whyNotWrite: why, whyNotDraft: why });
}

function whyFiguresAreNoDraft(report: Report): string | null {
  if (report.unexplained !== 0) return `${formatAmount(report.unexplained, currencyOf(report))} is unexplained.`;
  return report.figures.length === 0 && !report.reply ? "It has no figures." : null;
}

/** The first of these that applies, from the gravest down. */
export async function standingOf(store: Tables, run: Run): Promise<Standing> {
  const { report, method, attributedTo } = run;
  if (run.supersededBy) {
    const warning = report && `Superseded: a newer answer replaces this one. ${KEEP_BACK}`;
    return unusable("superseded", warning, "A newer answer replaces that one.");
  }
  if (!report && run.status === "answered") return unusable("quoted", null, "That answer only quotes what I was told.");
  if (!report) return unusable(run.question ? "asked" : "failed", null, "That run has no answer.");
  if (run.standing === "disputed") {
    const why = "That answer is disputed. Its correction has to be withdrawn or dismissed first.";
    return unusable("disputed", `Disputed: this answer is being corrected. ${KEEP_BACK}`, why);
  }
  if (run.status !== "answered") {
    const warning = "I could not confirm these figures. Do not pass them on.";
    return unusable("unconfirmed", warning, "That answer's figures are not confirmed.");
  }
  if (attributedTo) {
    return standing("attributed", {
      warning: `These figures are ${attributedTo}'s. I have not reproduced them from the records.`,
      whyNotConfirm: `Those are ${attributedTo}'s figures, and they are a check already.`,
      whyNotDraft: "Its figures have not been reproduced from the records.",
    });
  }
  if (!method) {
    const warning = "Unchecked: no tested method fits this task, so look it over before you use it.";
    return standing("unchecked", { warning, whyNotDraft: "No tested method gave it." });
  }
  const later = await store.marks.get(shownWrongMark(run));
  if (typeof later === "string") {
    const why = `${later} shows that that answer was wrong. If its figures were right, send them as a correction: name=amount.`;
    return unusable("wrong", `${later} shows that this answer was wrong. ${KEEP_BACK}`, why);
  }
  const isConfirmed = run.standing === "confirmed";
  if ((await hasOpenCorrection(store, method.id)) && (!isConfirmed || (await isSetAside(store, run)))) {
    return standing("doubted", {
      warning: "This method has an open correction that it does not pass yet, so check these figures.",
      whyNotConfirm: isConfirmed ? "Its confirmation was set aside. An owner can bring that case back." : null,
      whyNotDraft: "Its method has an open correction, and no confirmation of it stands.",
    });
  }
  const unreviewed = run.supersedes ? "corrected" : "answered";
  return standing(isConfirmed ? "confirmed" : unreviewed, {
    whyNotDraft: whyFiguresAreNoDraft(report),
  });
}

/** A run for programs. Their `standing` has three values, in which an answer that was shown wrong counts as disputed. */
export async function runAsJson(store: Tables, run: Run): Promise<Run & { trust: Standing }> {
  const trust = await standingOf(store, run);
  return { ...run, standing: trust.kind === "wrong" ? "disputed" : run.standing, trust };
}
