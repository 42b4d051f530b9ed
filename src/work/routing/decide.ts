import { type Known, type Scorer, wordingFor } from "./known.ts";
import type { Passage, ParsedRequest, Wording } from "./parse-request.ts";

export type Route =
  | { kind: "routed"; methodId: string }
  | { kind: "unsure"; methodIds: string[] }
  | { kind: "declined" };

/** None of these depends on how many methods there are. */
export interface Thresholds {
  /** Below this fit a method is not worth a mention. */
  plausible: number;
  /** The least fit that is routed. */
  sure: number;
  /** How far the fit must exceed `RIVAL_SHARE` of its closest rival: another method, or one of its near misses. */
  lead: number;
  /** The fit of an imagined rival, which stands for all the work that no method does. */
  unknownWork: number;
}

const RIVAL_SHARE = 0.8;
/** A near miss that fits better than the examples by this much counts whatever its words are. */
const CLEARLY_NEARER = 0.1;
const MOST_OFFERED = 3;

interface Standing {
  method: Known;
  fit: number;
  /** A near miss is closer than its examples, or it is asked to do what it never does. */
  isRuledOut: boolean;
  isSure: boolean;
}

function topicsOf({ terms }: Wording): string[] {
  return [...terms.keys()].filter((term) => terms.get(term) === "content");
}

function newTopicsOf(wording: Wording, method: Known): string[] {
  return topicsOf(wording).filter((topic) => !method.terms.has(topic));
}

function standingsOf(passage: Passage, methods: Known[], score: Scorer, thresholds: Thresholds): Standing[] {
  const fits = methods
    .map((method) => ({ method, ...score(wordingFor(method, passage), method) }))
    .sort((a, b) => b.examples - a.examples);
  return fits.map(({ method, examples: fit, declines }, rank) => {
    const hasNewTopic = newTopicsOf(wordingFor(method, passage), method).length > 0;
    // "Why did the login fail?" is a near miss by one word. It says nothing against a request with no such word.
    const applies = method.declines.map((near) => hasNewTopic || newTopicsOf(near, method).length === 0);
    const decline = Math.max(0, ...declines.filter((near, index) => applies[index] || near > fit + CLEARLY_NEARER));
    const rival = Math.max(fits[1]?.examples ?? 0, hasNewTopic ? Math.max(decline, thresholds.unknownWork) : 0);
    const isRuledOut = decline > fit || passage.actions.some((action) => !method.actions.has(action));
    const leads = rank === 0 && fit >= thresholds.sure && fit - RIVAL_SHARE * rival >= thresholds.lead;
    return { method, fit, isRuledOut, isSure: leads && !isRuledOut };
  });
}

/** "Any idea?" adds nothing to the sentence before it, but "When does their contract end?" is another request. */
function asksSomethingElse(passage: Passage, { method, fit, isRuledOut }: Standing, { sure }: Thresholds): boolean {
  const wording = wordingFor(method, passage);
  const newTopics = newTopicsOf(wording, method).length;
  if (!passage.isAsking || newTopics === 0) return false;
  return isRuledOut || (fit < sure && newTopics >= topicsOf(wording).length / 2);
}

/** A long request buries its point, so each sentence is weighed as well as the whole. */
export function decide(
  { whole, sentences }: ParsedRequest,
  methods: Known[],
  score: Scorer,
  thresholds: Thresholds,
): Route {
  const telling = sentences.filter(({ nameless }) => topicsOf(nameless).length > 0);
  const weighed = [whole, ...telling].flatMap((passage) =>
    standingsOf(passage, methods, score, thresholds).map((standing) => ({ passage, ...standing })),
  );
  const sure = weighed.filter(({ isSure }) => isSure);
  const asked = sure.filter(({ passage }) => passage !== whole && passage.isAsking);
  const [chosen, another] = new Set((asked.length > 0 ? asked : sure).map(({ method }) => method));
  const hasOtherRequest = weighed.some(
    ({ passage, ...standing }) =>
      standing.method === chosen && passage !== whole && asksSomethingElse(passage, standing, thresholds),
  );
  if (chosen && !another && !hasOtherRequest) return { kind: "routed", methodId: chosen.id };

  const plausible = weighed.filter(({ fit, isRuledOut }) => fit >= thresholds.plausible && !isRuledOut);
  const methodIds = [...new Set(plausible.sort((a, b) => b.fit - a.fit).map(({ method }) => method.id))];
  return methodIds.length > 0 ? { kind: "unsure", methodIds: methodIds.slice(0, MOST_OFFERED) } : { kind: "declined" };
}
