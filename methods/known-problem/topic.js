const DAYS = 90;

export default function topic({ problem, matches, conversations, candidates }) {
  const who = matches?.length === 1 ? matches[0] : null;
  const linked = conversations?.find(({ id }) => candidates.some((candidate) => candidate.includes(id)));
  const value = problem ?? (linked ?? conversations?.[0])?.subject;
  if (!value) return { matches: [], reason: "I could not tell which problem you mean." };
  const since = Math.floor(Date.now() / 1000) - DAYS * 86_400;
  return { matches: [{ label: value, value, who, isTheirs: !problem, days: DAYS, since }] };
}
