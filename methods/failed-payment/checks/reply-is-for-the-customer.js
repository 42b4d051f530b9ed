export default function replyIsForTheCustomer({ report }) {
  const reply = report.reply ?? "";
  // The greeting is the contact's own name, and a payment link holds ids.
  const words = reply.replace(/^.*,\n/, "").replaceAll(/https?:\/\/\S+/g, "");
  return [
    /dashboard\.stripe\.com|app\.(\w+\.)?intercom\.com/.test(reply) && "it links to a page that only the team can open",
    /[a-z]_[a-zA-Z\d]/.test(words) && "it holds one of Stripe's ids or codes",
    /\b(fraud\w*|stolen|written off|uncollectible)\b/.test(words) && "it speaks of fraud or of a write-off",
  ].filter(Boolean);
}
