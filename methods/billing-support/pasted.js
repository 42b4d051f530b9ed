// Picks the Stripe ids out of a request, whether bare or inside a dashboard link.

const idsIn = (texts, pattern) => [...new Set(texts.flatMap((text) => text.match(pattern) ?? []))];

export default function pasted({ candidates }) {
  // The answer to "Which one do you mean?" is a contact and a Stripe customer in one text.
  const split = candidates.flatMap((text) => (/^\S+ cus_\w+$/.test(text) ? text.split(" ") : [text]));
  return {
    candidates: split,
    isChoice: split.length > candidates.length,
    customerIds: idsIn(split, /(?<=^|\/)cus_\w+(?=$|[/?#])/g),
    // A real id has a capital or a digit, and a phrase such as "in_progress" has neither.
    invoiceIds: idsIn(split, /(?<=^|\/)in_\w*[A-Z\d]\w*(?=$|[/?#])/g),
  };
}
