# yaml-language-server: $schema=../../schema/method.schema.json
id: account-brief
title: Account brief
description: Sums up a customer's plan, spend and recent conversations before a call or meeting.

routing:
  examples:
    - Brief me on Northwind before my call.
    - I have a call with Northwind in an hour, what should I know?
    - Give me an account brief for Northwind.
    - Account summary for Northwind, please.
    - Prep me for my meeting with Northwind.
    - What plan is Northwind on?
    - How much has Northwind spent with us?
    - Catch me up on the Northwind account.
    - Give me an overview of this customer.
    - What are Northwind's plan, spend and recent conversations?
    - Background on Northwind ahead of the renewal call?
    - When does Northwind's subscription renew?
    - Tell me about the Northwind account.
    - What do we know about Northwind?
  declines:
    - Schedule a call with Northwind.
    - Book a meeting with Northwind next week.
    - Upgrade Northwind to the annual plan.
    - Change their plan.
    - Cancel Northwind's subscription.
    - Delete the Northwind account.
    - Summarise the call recording.
    - Write a design brief for the new page.
    - Which customers spent the most this year?
    - How much have we spent on ads?

scope:
  tools:
    - customers.find
    - intercom.conversations.list
    - intercom.contacts.addNote
    - stripe.invoices.list
    - stripe.charges.list
    - stripe.subscriptions.list

inputs:
  customer:
    description: The customer, by name, e-mail address, invoice number, or an Intercom or Stripe id or link.
    type: candidates
    from: [name, email, id, link, code]
    required: true
    question: Which customer is this about? A name, an e-mail address, an invoice number or a link will do.

figures:
  spend: Paid in the last 12 months
  refunded: Refunded
  latest: Latest invoice
  outstanding: Outstanding
  credit: Account credit
  debt: Owed on the balance

findings:
  overdue: { name: Overdue, type: amount }
  overdue_since: { name: Overdue since, type: date }
  renews: { name: Renews on, type: date }
hide: [findings]

steps:
  - id: who
    about: Find the customer in Intercom and Stripe, or ask who is meant.
    tool: customers.find
    args: { candidates: inputs.customer }
    confirms: customer

  - id: conversations
    about: List the contact's recent conversations.
    when: steps.who.contact
    tool: intercom.conversations.list
    args: { contactId: steps.who.contact.id }

  - id: invoices
    about: List their invoices, for what they paid and owe.
    tool: stripe.invoices.list
    when: steps.who.stripe
    args: { customer: steps.who.stripe.id, limit: "`100`" }

  - id: charges
    about: List their payments, for refunds and disputes.
    tool: stripe.charges.list
    when: steps.who.stripe
    args: { customer: steps.who.stripe.id, limit: "`100`" }

  - id: subscriptions
    about: List their subscriptions, for the plan and its renewal.
    tool: stripe.subscriptions.list
    when: steps.who.stripe
    args: { customer: steps.who.stripe.id, limit: "`100`" }

  - id: brief
    about: Sum it all up.
    script: brief.js
    args:
      who: steps.who
      conversations: steps.conversations
      invoices: steps.invoices
      charges: steps.charges
      subscriptions: steps.subscriptions.subscriptions
      timeZone: task.timeZone

  - id: note
    about: Leave the brief as an internal note on the contact.
    when: steps.who.contact
    tool: intercom.contacts.addNote
    args: { contactId: steps.who.contact.id, report: steps.brief }

report: steps.brief
