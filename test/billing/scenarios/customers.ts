// Scenarios about whose invoices are read, and which contact gets the note. The look-up has tests of its own.
import { buildCustomer } from "../../../src/demo/stripe/index.ts";
import { CONTACT_ID, contactFor } from "../world.ts";
import { customer, november, october, seats } from "./records.ts";

const invoices = [october([seats(2)]), november([seats(3)])];
const answer = { invoices, figures: { seats: 5000 } };
const twin = buildCustomer({ id: "cus_Uv52qLxNorth2", name: "Northwind", email: "ap@northwind-eu.example" });
const holding = (custom_attributes, fields) => [contactFor(customer, { custom_attributes, ...fields })];
const greeted = (title, name, greeting) => ({
  title,
  ...answer,
  contacts: [contactFor(customer, { name })],
  inputs: { customer: [customer.email] },
  replies: [`${greeting}\n`],
  isTestOnly: true,
});

export const customerScenarios = {
  "id-on-contact": {
    title: "One look-up finds the customer, and one list has their invoices",
    ...answer,
    customers: [customer, twin],
    contacts: holding({ referred_by: twin.id, stripe_customer_id: customer.id }),
    calls: { inOrder: ["customers.find", "stripe.invoices.list"], atMost: 2 },
  },
  "id-missing": {
    title: "A customer who was matched by name is answered for, and the answer says how they were found",
    ...answer,
    contacts: holding({}, { email: "ada@mail.example" }),
    says: ["matched by name or address"],
  },
  "two-stripe-customers": {
    title: "Two possible Stripe customers get a question, never a guess",
    invoices,
    customers: [customer, twin],
    contacts: holding({}),
    choices: [`${CONTACT_ID} ${customer.id}`, `${CONTACT_ID} ${twin.id}`],
    calls: { atMost: 1 },
  },
  "not-in-stripe": {
    title: "A contact who is not in Stripe gets no answer, and Stripe is asked for no invoices",
    invoices: [],
    customers: [],
    stops: "Northwind was not found in Stripe",
    calls: { atMost: 1 },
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
  "pasted-link-without-contact": {
    title: "A pasted customer link is answered even when Intercom has no one for the note",
    ...answer,
    contacts: [],
    inputs: { customer: [`https://dashboard.stripe.com/test/customers/${customer.id}`] },
    hasNote: false,
    says: ["No Intercom contact holds"],
    replies: ["Hello,\n"],
  },
  "greets-title": greeted("A name that begins with a title is given whole", "Dr. Ada Berg", "Hello Dr. Ada Berg,"),
  "greets-mailbox": greeted("A shared mailbox is greeted with no name", "Accounts Payable", "Hello,"),
  "greets-no-link": greeted("A name that holds a link stays out of the reply", "pay.example Berg", "Hello,"),
};
