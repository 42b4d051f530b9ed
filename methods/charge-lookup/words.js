export const dashboardUrl = (page, { id }, { stripe }) => stripe.url.replace(/customers\/.*/, `${page}/${id}`);

/** A message that the contact could be sent as it stands. */
export function letterTo({ contact, company }, paragraphs) {
  const isPerson = contact?.name && contact.name !== company?.name && !contact.name.includes("@");
  return [isPerson ? `Hi ${contact.name.split(" ")[0]},` : "Hello,", ...paragraphs.filter(Boolean)].join("\n\n");
}
