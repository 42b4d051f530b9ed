const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** "This error" points at something that was said elsewhere. */
const POINTS_ELSEWHERE = /^(?:this|that|it|the same)(?: (?:one|error|issue|problem|bug|thing|too|before|lately))*$/i;

export default function request({ problem, candidates }) {
  const stated = problem && !POINTS_ELSEWHERE.test(problem.trim()) ? problem : null;
  const own = new Set(wordsOf(stated ?? ""));
  return {
    problem: stated,
    candidates: (candidates ?? []).filter((candidate) => !wordsOf(candidate).every((word) => own.has(word))),
  };
}
