import { describe, expect, it } from "vitest";
import { toPlainText } from "../../src/tools/intercom/notes.ts";
import { ACME, addTicket, HARBOR, MAYA, startWorkspace } from "../intercom/support.ts";

const DANA = "6720c1a4e5b3f2a9d0c4e101";
const ACME_INC = "6720b7f09a1d4c3e8b5fa201";
const idOf = (number) => number.toString(16).padStart(24, "a");
const namesOf = (matches) => matches.map(({ name }) => name);

function addContact(data, fields) {
  const contact = {
    id: idOf(0x1000 + data.contacts.length),
    name: null,
    email: null,
    custom_attributes: {},
    companyIds: [],
  };
  data.contacts.push(Object.assign(contact, fields));
  return contact;
}

function addCompany(data, name, custom_attributes = {}) {
  data.companies.push({ id: idOf(0x2000 + data.companies.length), name, custom_attributes });
  return data.companies.at(-1).id;
}

/** Acme with 39 more contacts, all listed before Dana. */
function crowdAcme(data, fields) {
  for (let count = 1; count < 40; count++)
    addContact(data, { name: `Person ${count}`, email: `p${count}@acme.example`, last_seen_at: count, ...fields });
  data.contacts.reverse();
}

describe("finding a customer", () => {
  it.each([
    "Acme",
    "acme inc.",
    "dana whitfield",
    "Billing@Acme.example",
    "acme.example",
    "cus_Qa81kTzAcme01",
    "https://dashboard.stripe.com/customers/cus_Qa81kTzAcme01",
    DANA,
    ACME,
    `https://app.intercom.com/a/apps/_/users/${DANA}/all-conversations`,
    `https://app.intercom.com/a/apps/kn4ckdem/companies/${ACME_INC}/users`,
    `https://app.eu.intercom.com/a/inbox/kn4ckdem/inbox/team/7001/conversation/${ACME}?view=List#part_id=comment-5`,
    `https://app.au.intercom.com/a/inbox/kn4ckdem/inbox/shared/all/conversation/${ACME}`,
    `https://app.intercom.io/a/apps/kn4ckdem/conversations/${ACME}`,
    `app.intercom.com/a/apps/kn4ckdem/inbox/inbox/conversation/${ACME}`,
  ])("works from %s", async (candidate) => {
    const { find } = await startWorkspace();
    expect(await find(candidate)).toMatchObject([
      { name: "Acme Inc", contact: { id: DANA, custom_attributes: { stripe_customer_id: "cus_Qa81kTzAcme01" } } },
    ]);
  });

  it("confirms no stray word, part of a word, or link to another site", async () => {
    const { find } = await startWorkspace();
    const elsewhere = `https://app.intercom.com.example/a/apps/x/conversations/${ACME}`;
    expect(await find("Acm", "billing", "November", "480", elsewhere, "999999999999")).toEqual([]);
    expect(await find("Juniper Networks", "Juniper")).toEqual([]);
    expect(namesOf(await find("Juniper"))).toEqual(["Juniper Labs"]);
  });

  it("takes forty contacts of a company for one customer, and prefers the one with an open conversation", async () => {
    const { find } = await startWorkspace({ change: (data) => crowdAcme(data, { companyIds: [ACME_INC] }) });
    expect(await find("Acme")).toMatchObject([
      { contact: { id: DANA }, contactCount: 40, chosenBecause: "the only one with an open conversation" },
    ]);
    expect(await find("p7@acme.example")).toMatchObject([{ contact: { name: "Person 7" }, contactCount: 1 }]);
  });

  it("takes contacts that share a Stripe id for one customer, with no company", async () => {
    const custom_attributes = { stripe_id: "cus_Qa81kTzAcme01" };
    const { find } = await startWorkspace({ change: (data) => crowdAcme(data, { custom_attributes }) });
    expect(await find("Acme")).toMatchObject([{ contact: { id: DANA }, contactCount: 40 }]);
  });

  it("prefers the contact with the Stripe id when no conversation is open", async () => {
    const { find, data } = await startWorkspace({ change: (data) => crowdAcme(data, { companyIds: [ACME_INC] }) });
    data.conversations[0].state = "closed";
    const [match] = await find("Acme");
    expect(match.contact.id).toBe(DANA);
    expect(match.chosenBecause).toContain("with a Stripe id, as none has an open conversation");
  });

  it("gives the Stripe id that colleagues agree on when the chosen contact has none", async () => {
    const { find, data } = await startWorkspace({ change: (data) => crowdAcme(data, { companyIds: [ACME_INC] }) });
    const asker = data.contacts[0];
    data.conversations[0].contactIds = [asker.id];
    for (const candidate of ["Acme", ACME, asker.email])
      expect(await find(candidate)).toMatchObject([
        { contact: { id: asker.id }, colleagueStripeId: "cus_Qa81kTzAcme01" },
      ]);

    data.contacts[1].custom_attributes = { stripe_id: "cus_Another" };
    expect((await find(ACME))[0]).not.toHaveProperty("colleagueStripeId");
  });

  it("gives both customers of one name, each with a value that finds it alone", async () => {
    const { find, data } = await startWorkspace();
    addContact(data, { name: "Jo Berg", email: "jo@acme.de.example", companyIds: [addCompany(data, "Acme GmbH")] });
    const matches = await find("Acme");
    expect(namesOf(matches)).toEqual(["Acme GmbH", "Acme Inc"]);
    for (const { name, value } of matches) expect(namesOf(await find(value))).toEqual([name]);
    expect(namesOf(await find("Acme GmbH", "Acme"))).toEqual(["Acme GmbH"]);
  });

  it("does not pick the first of two unrelated contacts with one address", async () => {
    const { find, data } = await startWorkspace();
    for (const id of ["cus_One", "cus_Two"])
      addContact(data, { email: "kim@gmail.com", custom_attributes: { stripe_id: id } });
    expect(new Set((await find("kim@gmail.com")).map(({ label }) => label)).size).toBe(2);
  });

  it("does not let a conversation overrule another customer's name", async () => {
    const { find, data } = await startWorkspace();
    addContact(data, { name: "Sam Berg", email: "sam@acme.de.example", companyIds: [addCompany(data, "Acme GmbH")] });
    expect(namesOf(await find("Harbor", ACME))).toEqual(["Acme Inc", "Harbor"]);
    for (const name of ["Acme", "Dana Whitfield", "Sam"]) expect(namesOf(await find(name, ACME))).toEqual(["Acme Inc"]);
  });

  it("gives each customer of a conversation with several", async () => {
    const { find, data } = await startWorkspace();
    data.conversations[0].contactIds.push(data.contacts[1].id);
    expect(namesOf(await find(ACME))).toEqual(["Acme Inc", "Harbor"]);
  });

  it("sees a contact's companies beyond the ten that it embeds", async () => {
    const { find, data } = await startWorkspace();
    const companyIds = Array.from({ length: 12 }, (_, index) => addCompany(data, `Client ${"ABCDEFGHIJKL"[index]}x`));
    addContact(data, { name: "Bo Lund", email: "bo@books.example", companyIds });
    expect(await find("bo@books.example")).toHaveLength(12);
    expect(namesOf(await find("bo@books.example", "Client Lx"))).toEqual(["Client Lx"]);
  });

  it("finds a company beyond the first page, by its name or its Stripe id on the first", async () => {
    const { find, data } = await startWorkspace();
    data.companies[2].custom_attributes = { stripe_id: "cus_OnCompany" };
    for (let count = 0; count < 70; count++) addCompany(data, `Filler ${count}`);
    addContact(data, { name: "Al Ray", email: "al@gmail.com", companyIds: [addCompany(data, "Blue Fern")] });
    expect(namesOf(await find("blue fern"))).toEqual(["Blue Fern"]);
    expect(namesOf(await find("cus_OnCompany"))).toEqual(["Juniper Labs"]);
  });

  it("finds a contact by link that search does not show yet, and one behind a ticket", async () => {
    const { find, data, standIn } = await startWorkspace();
    standIn.mishap = ({ url }) => (url.pathname === "/contacts/search" ? { reply: { body: { data: [] } } } : undefined);
    expect(namesOf(await find(HARBOR))).toEqual(["Harbor"]);
    expect(namesOf(await find(addTicket(data)))).toEqual(["Acme Inc"]);
  });

  it("stays within Intercom's limits on a search, however many guesses there are", async () => {
    const { find } = await startWorkspace();
    const junk = Array.from({ length: 60 }, (_, index) => [`some word${index}`, `x${index}@nowhere.example`]).flat();
    expect(namesOf(await find("Harbor", ...junk))).toEqual(["Harbor"]);
  });
});

describe("reading conversations", () => {
  it("gives plain text from the opening message on, and says who wrote what", async () => {
    const { call, standIn } = await startWorkspace();
    standIn.addCustomerMessage(ACME, '<p>a &lt;b&gt; <a href="https://x.example/1">link</a><script>x()</script></p>');
    standIn.addCustomerMessage(ACME, null);
    standIn.addCustomerMessage(ACME, "<p>my card number</p>").redacted = true;
    standIn.addTeammateNote(ACME, MAYA, "@Sam Ortiz look");
    expect((await call("intercom.conversations.get", { conversationId: ACME })).messages).toMatchObject([
      { from: "customer", author: "Dana Whitfield", isInternal: false, text: expect.stringContaining("$480") },
      { from: "customer", text: "a <b> link ( https://x.example/1 )" },
      { from: "teammate", isInternal: true, text: "Sam Ortiz look" },
    ]);
    expect(await call("intercom.conversations.get", { conversationId: "1" })).toBeNull();
  });

  it("keeps the opening and the newest messages of a long conversation, however deeply they nest", async () => {
    const { call, standIn } = await startWorkspace();
    for (let count = 1; count < 600; count++) standIn.addCustomerMessage(ACME, `<p>${count}</p>`);
    standIn.addCustomerMessage(ACME, `<p>last</p>${"<div>".repeat(5000)}`);
    const { messages, omitted } = await call("intercom.conversations.get", { conversationId: ACME });
    expect([messages.length, omitted]).toEqual([50, 451]);
    expect(messages[0].text).toContain("$480");
    expect(messages.at(-1).text).toMatch(/^last/);
  });

  it("keeps the last words of a message with thousands of tags", () => {
    expect(toPlainText(`${"<p><b>Line</b></p>".repeat(3000)}<p>The end</p>`)).toMatch(/^(Line\s+){3000}The end$/);
  });

  it("lists one contact's conversations, newest first", async () => {
    const { call, data } = await startWorkspace();
    data.conversations.push({ ...data.conversations[0], id: "77", body: "<p>Newer</p>", updated_at: data.now });
    const { conversations } = await call("intercom.conversations.list", { contactId: DANA });
    expect(conversations.map(({ id }) => id)).toEqual(["77", ACME]);
    expect(conversations[0].subject).toBe("Newer");
  });

  it("gives up on a service that does not answer, as something to try again", async () => {
    const { call, standIn } = await startWorkspace({ timeoutMs: 50 });
    standIn.mishap = () => "hang";
    await expect(call("intercom.companies.get", { companyId: ACME_INC })).rejects.toMatchObject({
      isTransient: true,
      message: expect.stringContaining("did not answer in time"),
    });
  });
});

describe("a note on a contact", () => {
  const args = { contactId: DANA, report: { summary: "<b>Two</b> seats" } };

  it("is escaped, and ends in its marker", async () => {
    const { call, standIn } = await startWorkspace();
    await call("intercom.contacts.addNote", args);
    expect(standIn.notes).toMatchObject([
      { contactId: DANA, body: "<p>&lt;b&gt;Two&lt;/b&gt; seats</p><p><i>[Knack ref run_1/note]</i></p>" },
    ]);
  });

  it("is written once when Intercom's reply is lost, even behind a page of other notes", async () => {
    const { call, standIn } = await startWorkspace();
    for (let id = 1; id <= 60; id++) standIn.notes.push({ id: String(id), contactId: DANA, body: "<p>Older</p>" });
    standIn.mishap = ({ method }) => (method === "POST" ? "lose-reply" : undefined);
    await expect(call("intercom.contacts.addNote", args)).rejects.toMatchObject({ isTransient: true });
    expect(await call("intercom.contacts.addNote", args, { isResend: true })).toEqual({ id: standIn.notes[60].id });
    expect(standIn.notes).toHaveLength(61);
  });
});
