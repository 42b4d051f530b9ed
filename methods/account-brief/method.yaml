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
    - intercom.contacts.find
    - intercom.conversations.list
    - intercom.contacts.addNote
    - stripe.customers.get
    - stripe.customers.search
    - stripe.invoices.list
    - stripe.charges.list
    - stripe.subscriptions.list

inputs:
  customer:
    description: The customer, by name, e-mail address, id or Intercom link.
    type: candidates
    from: [name, email, id, link]
    required: true
    question: Which customer is this about? A name, an e-mail address or an Intercom link will do.
  account:
    description: A Stripe customer id, only where a teammate has chosen between several.
    type: text

figures:
  spend: Paid in the last 12 months
  refunded: Refunded
  latest: Latest invoice
  outstanding: Outstanding
  credit: Account credit
  debt: Owed on the balance

steps:
  - id: who
    about: Find the customer in Intercom.
    tool: intercom.contacts.find
    args: { candidates: inputs.customer }
    confirms: customer

  - id: link
    about: Read the Stripe id from the contact, its company or a colleague.
    script: stripe-id.js
    args:
      contact: steps.who.contact
      company: steps.who.company
      colleagueStripeId: steps.who.colleagueStripeId

  - id: linked
    about: Make sure that Stripe knows that id.
    tool: stripe.customers.get
    when: steps.link.id
    args: { id: steps.link.id }

  - id: search
    about: Search Stripe only when there is no id, or a stale one.
    tool: stripe.customers.search
    when: "!(steps.linked.customer)"
    args: { name: steps.who.name, email: steps.who.contact.email }

  - id: account
    about: Settle on one Stripe customer, or ask which.
    script: account.js
    args:
      linked: steps.linked.customer
      searched: steps.search.customers
      name: steps.who.name
      email: steps.who.contact.email
      chosen: inputs.account
    confirms: account

  - id: conversations
    tool: intercom.conversations.list
    args: { contactId: steps.who.contact.id }

  - id: invoices
    tool: stripe.invoices.list
    when: steps.account.customer
    args: { customer: steps.account.customer.id, limit: "`100`" }

  - id: charges
    tool: stripe.charges.list
    when: steps.account.customer
    args: { customer: steps.account.customer.id, limit: "`100`" }

  - id: subscriptions
    tool: stripe.subscriptions.list
    when: steps.account.customer
    args: { customer: steps.account.customer.id, limit: "`100`" }

  - id: brief
    script: brief.js
    args:
      who: steps.who
      account: steps.account
      conversations: steps.conversations
      invoices: steps.invoices
      charges: steps.charges
      subscriptions: steps.subscriptions.subscriptions
      timeZone: task.timeZone

  - id: note
    tool: intercom.contacts.addNote
    args: { contactId: steps.who.contact.id, report: steps.brief }

report: steps.brief
