// Scenarios about whose invoices are read, and which contact gets the note.
import { buildCustomer } from "../../../src/demo/stripe/index.ts";
import { CONTACT_ID, contactFor } from "../world.ts";
import { customer, november, october, seats } from "./records.ts";

const COMPANY_ID = "6720b7f09a1d4c3e8b5fb001";
const NO_SEARCH = { forbidden: ["stripe.customers.search"] };

const invoices = [october([seats(2)]), november([seats(3)])];
const answer = { invoices, figures: { seats: 5000 } };
const twin = buildCustomer({ id: "cus_Uv52qLxNorth2", name: "Northwind", email: "ap@northwind-eu.example" });
const lookalike = buildCustomer({ id: "cus_Wx63rMyNorth3", name: "Northwindow", email: "ap@window.example" });
const invoicesOf = (other) => [october([seats(1)], { customer: other }), november([seats(9)], { customer: other })];
const holding = (custom_attributes, fields) => [contactFor(customer, { custom_attributes, ...fields })];
const company = (custom_attributes) => [{ id: COMPANY_ID, name: "Northwind", custom_attributes }];
const inCompany = { name: "Ada Berg", companyIds: [COMPANY_ID] };

export const customerScenarios = {
  "id-on-contact": {
    title: "The Stripe id is read from the contact before Stripe is asked, and nothing is searched",
    ...answer,
    customers: [customer, twin],
    contacts: holding({ referred_by: twin.id, stripe_customer_id: customer.id }),
    calls: { ...NO_SEARCH, inOrder: ["intercom.contacts.find", "stripe.invoices.list"], atMost: 2 },
  },
  "id-on-company": {
    title: "An id that the company holds under stripe_id is used",
    ...answer,
    companies: company({ stripe_id: customer.id }),
    contacts: holding({}, inCompany),
    calls: NO_SEARCH,
  },
  "id-under-any-name": {
    title: "An id under an attribute of any other name is used",
    ...answer,
    contacts: holding({ seats: 3, "Billing account": customer.id }),
    calls: NO_SEARCH,
  },
  "id-missing": {
    title: "With no id, a search finds the customer and passes over a similar name",
    ...answer,
    customers: [lookalike, customer],
    contacts: holding({}, { email: "ada@mail.example" }),
    says: ["A search of Stripe"],
  },
  "id-stale": {
    title: "A stale id falls back to a search, here by address, and is pointed out",
    ...answer,
    contacts: holding({ stripe_customer_id: "cus_Gone70aBcOld9" }, { name: "Ada Berg" }),
    inputs: { customer: [customer.email] },
    asks: ["It has cus_Gone70aBcOld9, which is stale"],
  },
  "id-stale-other-address": {
    title: "A contact with a stale id gets the note when a search finds the customer by name alone",
    ...answer,
    contacts: holding({ stripe_customer_id: "cus_Gone70aBcOld9" }, { email: "ada@mail.example" }),
    asks: ["which is stale"],
  },
  "id-held-other-address": {
    title: "A contact who holds the id gets the note, whatever their address",
    ...answer,
    contacts: holding({ stripe_customer_id: customer.id }, { email: "ada@mail.example" }),
  },
  "two-stripe-customers": {
    title: "Two possible Stripe customers get a question, never a guess",
    invoices,
    customers: [customer, twin],
    contacts: holding({}),
    choices: [`${CONTACT_ID} ${customer.id}`, `${CONTACT_ID} ${twin.id}`],
  },
  "choice-answered": {
    title: "The answer to that question keeps the contact, even one with a stale id",
    ...answer,
    customers: [customer, twin],
    contacts: holding({ stripe_id: "cus_Gone70aBcOld9" }, { email: "ada@mail.example" }),
    inputs: { customer: [`${CONTACT_ID} ${customer.id}`] },
    calls: NO_SEARCH,
  },
  "contact-and-company-disagree": {
    title: "A contact and a company that hold two live ids get a question",
    invoices: [invoices[1], invoicesOf(twin)[1]],
    customers: [customer, twin],
    companies: company({ stripe_id: twin.id }),
    contacts: holding({ stripe_customer_id: customer.id }, inCompany),
    choices: [`${CONTACT_ID} ${customer.id}`, `${CONTACT_ID} ${twin.id}`],
  },
  "two-contacts": {
    title: "Two contacts of different customers get a question before Stripe is asked",
    invoices: [],
    contacts: [contactFor(customer), contactFor(twin, { id: "6720c1a4e5b3f2a9d0c4f002" })],
    choices: ["6720c1a4e5b3f2a9d0c4f002", CONTACT_ID],
    calls: { atMost: 1 },
  },
  "only-a-similar-name": {
    title: "A customer whose name is only similar is not taken for this one",
    invoices: invoicesOf(lookalike),
    customers: [lookalike],
    contacts: holding({}),
    stops: `If you mean Northwindow (ap@window.example, ${lookalike.id}), ask again with that id.`,
  },
  "unknown-customer": {
    title: "A name that Intercom does not know gets a question",
    invoices: [],
    inputs: { customer: ["Nobody"] },
    choices: [],
  },
  "no-invoices": {
    title: "A customer who was never invoiced is told apart from an unknown one",
    invoices: [],
    stops: `The Stripe customer ${customer.id} has no invoices.`,
  },
  "deleted-customer": {
    title: "A deleted customer's invoices are still explained",
    ...answer,
    customers: [{ id: customer.id, object: "customer", deleted: true }],
    says: ["Northwind: Invoice", "has been deleted"],
  },
  "deleted-and-made-again": {
    title: "A deleted customer with a live namesake gets a question",
    invoices,
    customers: [{ id: customer.id, object: "customer", deleted: true }, twin],
    choices: [`${CONTACT_ID} ${customer.id}`, `${CONTACT_ID} ${twin.id}`],
  },
  "forty-contacts": {
    title: "Forty contacts with one Stripe id are one customer, and the one with an open conversation is named",
    ...answer,
    companies: company({}),
    contacts: Array.from({ length: 40 }, (_, index) =>
      contactFor(customer, {
        ...inCompany,
        ...(index !== 17 && { id: `6720c1a4e5b3f2a9d0c4aa${10 + index}`, name: `Colleague ${index}` }),
        email: `person${index}@northwind.example`,
      }),
    ),
    conversations: [
      {
        id: "215470000000901",
        contactIds: [CONTACT_ID],
        state: "open",
        body: "",
        created_at: 1,
        updated_at: 1,
        parts: [],
      },
    ],
    says: ["Of 40 contacts, this is about Ada Berg: the only one with an open conversation"],
  },
  "id-of-colleague": {
    title: "A contact without the Stripe id is served by the one that their colleague holds",
    ...answer,
    companies: company({}),
    contacts: [
      contactFor(customer, { ...inCompany, custom_attributes: {} }),
      contactFor(customer, {
        ...inCompany,
        id: "6720c1a4e5b3f2a9d0c4aa10",
        name: "Colleague",
        email: "other@northwind.example",
        custom_attributes: { stripe_id: customer.id },
      }),
    ],
    conversations: [
      {
        id: "215470000000902",
        contactIds: [CONTACT_ID],
        state: "open",
        body: "",
        created_at: 1,
        updated_at: 1,
        parts: [],
      },
    ],
    calls: NO_SEARCH,
    says: ["comes from a colleague's contact"],
  },
  "pasted-id": {
    title: "A pasted Stripe id that no contact holds is answered, and its address finds the contact",
    ...answer,
    contacts: holding({}),
    inputs: { customer: [customer.id] },
    calls: NO_SEARCH,
  },
  "pasted-id-and-stale-contact": {
    title: "A contact with the pasted customer's address gets the note, though their own id is stale",
    ...answer,
    contacts: holding({ stripe_customer_id: "cus_Gone70aBcOld9" }),
    inputs: { customer: [customer.id] },
  },
  "pasted-id-and-name": {
    title: "A contact who is named beside a pasted id, and holds none, gets the note",
    ...answer,
    contacts: holding({}, { email: "ada@mail.example" }),
    inputs: { customer: [customer.id, customer.name] },
  },
  "pasted-link-without-contact": {
    title: "A pasted customer link is answered even when Intercom has no one for the note",
    ...answer,
    contacts: [],
    inputs: { customer: [`https://dashboard.stripe.com/test/customers/${customer.id}`] },
    hasNote: false,
    asks: ["there is no note"],
  },
  "pasted-id-of-someone-else": {
    title: "One customer's figures are not noted on a contact who holds another's id",
    ...answer,
    customers: [customer, lookalike],
    contacts: [contactFor(lookalike)],
    inputs: { customer: [customer.id, lookalike.email] },
    hasNote: false,
    asks: [`Intercom has ${lookalike.id}`],
  },
  "pasted-id-unknown": {
    title: "A pasted id that Stripe does not know is not replaced by a search",
    invoices,
    inputs: { customer: ["cus_Typo81kAbcDe2", "Northwind"] },
    stops: "Stripe has no customer cus_Typo81kAbcDe2.",
    calls: NO_SEARCH,
  },
};
