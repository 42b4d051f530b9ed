import { formatDate } from "knack";

function replyTo({ contact, company }, isReported) {
  const isPerson = contact?.name && contact.name !== company?.name && !contact.name.includes("@");
  const news = isReported
    ? "We have had at least one other report that looks like the problem you describe. I'm sorry for the trouble."
    : "I haven't found another recent report of this problem.";
  const request = "Could you tell me when you last saw it, and what you were doing at the time?";
  return [isPerson ? `Hi ${contact.name.split(" ")[0]},` : "Hello,", news, request].join("\n\n");
}

export default function answer({ topic: { value, who, isTheirs, days }, search, timeZone }) {
  if (search.wordCount === 0)
    return { stop: `"${value}" has no word to search for. Name the feature, or give the error's text.` };
  const day = (seconds) => formatDate(seconds, timeZone);
  const isOwn = ({ customer, contactIds }) =>
    Boolean(who) && (contactIds.includes(who.contact?.id) || (Boolean(customer) && customer.id === who.company?.id));
  const others = search.conversations.filter((one) => !isOwn(one));
  const nameOf = ({ customer }) => customer?.name ?? "An anonymous visitor";
  const names = [...new Map(others.map((one) => [one.customer?.id ?? one.id, nameOf(one)])).values()];
  const besides = who ? ` besides ${who.name}` : "";
  const count = `${search.hasMore ? "At least " : ""}${names.length} customer${names.length === 1 ? "" : "s"}`;
  const what = `something like "${value}" in the last ${days} days`;
  const cites = ["intercom.conversations.search.conversations"];
  return {
    summary:
      names.length > 0
        ? `${count}${besides} reported ${what}: ${names.join(", ")}.`
        : `I found nobody${besides} who reported ${what}.`,
    findings:
      names.length > 0
        ? [
            { key: "reported_by_others", value: true, cites },
            { key: "reporters", value: names.length, cites },
          ]
        : [],
    facts: [
      // Quoted, because a subject is the customer's own words.
      ...others.map((one) => `${nameOf(one)}, ${day(one.created_at)} (${one.state}): "${one.subject}"`),
      isTheirs && `The request did not say what the problem is, so I searched for what ${who.name} wrote in about.`,
      search.hasMore && `Only the closest ${search.conversations.length} conversations are listed.`,
    ].filter(Boolean),
    openQuestions: [
      names.length > 0
        ? "Is it one and the same fault? I matched only the words of opening messages."
        : "Was it put in other words, or later in a conversation? I searched only the words of opening messages.",
    ],
    sources: [
      ...[...others, ...search.conversations.filter(isOwn)].map((one) => ({
        label: `${nameOf(one)}, ${day(one.created_at)}`,
        id: one.id,
        url: one.url,
      })),
      ...(who?.sources ?? []),
    ],
    // With no customer known, a lone report may be that of the very person who is to be answered.
    reply: who || names.length !== 1 ? replyTo(who ?? {}, names.length > 0) : null,
  };
}
