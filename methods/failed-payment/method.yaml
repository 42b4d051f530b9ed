# yaml-language-server: $schema=../../schema/method.schema.json
id: failed-payment
title: Failed payment
description: >-
  Explains why a customer's payment failed or has not arrived, what happens next and when, and what the customer can do.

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
    - customers.find
    - intercom.contacts.addNote
    - stripe.invoices.list
    - stripe.charges.list
    - stripe.paymentIntents.list
    - stripe.subscriptions.list

inputs:
  customer:
    description: The customer, by name, e-mail address, invoice number, or an Intercom or Stripe id or link.
    type: candidates
    from: [name, email, id, link, code]
    required: true
    question: Which customer is this about? A name, an e-mail address, or an Intercom or Stripe link will do.
  invoice:
    description: The number of the invoice, as printed on it, if the request names one.
    type: candidates
    from: [code]
  month:
    description: The month of the payment, if the request names one.
    type: month

figures:
  failed: Unpaid after an attempt
  awaiting: Awaiting payment
  paused: Not charged while paused
  recovered: Paid after a failure
  writtenOff: Written off
  voided: Voided
  uninvoiced: Failed charge with no invoice

findings:
  state:
    name: State of the payment
    type: choice
    choices:
      - failed
      - waiting for authentication
      - no way to pay
      - processing
      - part paid
      - paused
      - awaiting payment
      - paid
      - written off
      - voided
  invoice: { name: Invoice, type: id }
  payment: { name: Failed charge, type: id }
  failed_on: { name: Failed on, type: date }
  next_attempt: { name: Next attempt, type: date }
  resumes: { name: Collection resumes, type: date }
  paid_so_far: { name: Paid so far, type: amount }

# The summary says each of them in words.
hide: [findings]

steps:
  - id: who
    about: Find the customer in Intercom and Stripe.
    tool: customers.find
    args: { candidates: inputs.customer }
    confirms: customer

  - id: invoices
    about: Read their invoices.
    tool: stripe.invoices.list
    when: steps.who.stripe
    args: { customer: steps.who.stripe.id, limit: "`36`" }

  - id: charges
    about: Read their attempts to pay, with the reason for each failure.
    tool: stripe.charges.list
    when: steps.who.stripe
    args: { customer: steps.who.stripe.id, limit: "`100`" }

  - id: intents
    about: Read what each unfinished payment is waiting for.
    tool: stripe.paymentIntents.list
    when: steps.who.stripe
    args: { customer: steps.who.stripe.id, limit: "`100`" }

  - id: subscriptions
    about: Read their subscriptions, to see whether one is paused or past due.
    tool: stripe.subscriptions.list
    when: steps.who.stripe
    args: { customer: steps.who.stripe.id, limit: "`100`" }

  - id: explain
    about: Match payments to invoices, and say what state the payment is in and what comes next.
    script: explain.js
    args:
      who: steps.who
      invoices: steps.invoices
      charges: steps.charges
      intents: steps.intents
      subscriptions: steps.subscriptions.subscriptions
      invoice: inputs.invoice
      month: inputs.month
      timeZone: task.timeZone

  - id: note
    about: Leave the answer as an internal note on the contact.
    tool: intercom.contacts.addNote
    when: steps.who.contact
    args: { contactId: steps.who.contact.id, report: steps.explain }

report: steps.explain
