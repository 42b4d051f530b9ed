# yaml-language-server: $schema=../../schema/method.schema.json
id: failed-payment
title: Failed payment
description: Explains why a customer's payment failed or their card was declined, what happens next, and when.

routing:
  examples:
    - Why did Northwind's payment fail?
    - Northwind says their card was declined. What happened?
    - When will Stripe retry the failed payment for Northwind?
    - Why is Northwind past due?
    - Why was this customer's charge declined, and what happens next?
    - Their payment didn't go through, can you find out why?
    - What is the decline reason on Northwind's last payment?
    - Why is Northwind's invoice still unpaid?
    - When is the next payment attempt for Northwind?
    - Did the failed charge for Northwind go through in the end?
    - Northwind's renewal payment bounced. Check Stripe and leave a note.
    - Why couldn't we charge their card?
    - Check the failed payment in this conversation.
    - Their card keeps getting rejected.
  declines:
    - Retry Northwind's failed payment now.
    - Charge their card again.
    - Update the card on file for Northwind.
    - Refund Northwind's last payment.
    - Mark the unpaid invoice as paid.
    - Cancel the past due subscription.
    - Email Northwind that their payment failed.
    - List all customers with failed payments.
    - When is Northwind's next invoice due?
    - Which card does Northwind have on file?
    - Why did the deploy fail?
    - Why did Northwind's login fail?

scope:
  tools:
    - intercom.contacts.find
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
  month:
    description: The month of the payment, if the request names one.
    type: month

figures:
  failed: Unpaid after a failure
  awaiting: Awaiting payment
  recovered: Paid after a failure
  writtenOff: Written off
  voided: Voided
  uninvoiced: Failed charge with no invoice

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

  - id: invoices
    tool: stripe.invoices.list
    when: steps.account.customer
    args: { customer: steps.account.customer.id, limit: "`36`" }

  - id: charges
    tool: stripe.charges.list
    when: steps.account.customer
    args: { customer: steps.account.customer.id, limit: "`100`" }

  - id: subscriptions
    tool: stripe.subscriptions.list
    when: steps.account.customer
    args: { customer: steps.account.customer.id, limit: "`100`" }

  - id: explain
    about: Match charges to invoices, and say why the payment failed and what comes next.
    script: explain.js
    args:
      who: steps.who
      account: steps.account
      invoices: steps.invoices
      charges: steps.charges
      subscriptions: steps.subscriptions.subscriptions
      month: inputs.month
      timeZone: task.timeZone

  - id: note
    tool: intercom.contacts.addNote
    args: { contactId: steps.who.contact.id, report: steps.explain }

report: steps.explain
