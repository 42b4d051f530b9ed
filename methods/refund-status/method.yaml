# yaml-language-server: $schema=../../schema/method.schema.json
id: refund-status
title: Find a refund
description: >-
  Says where a customer's refund is: sent, pending or failed, and why. It never issues, repeats or cancels a refund.

routing:
  examples:
    - Where is Acme's refund?
    - What is the status of their refund?
    - Has Acme been refunded yet?
    - Did we refund them?
    - Did their refund go through?
    - When was the refund sent?
    - They are still waiting for their refund
    - The customer hasn't received the $80 refund, what happened?
    - Why did their refund fail?
    - Is their refund still pending?
    - Did they get their money back?
  declines:
    - Refund Acme
    - Refund their last payment
    - Issue a refund for the November invoice
    - Send the refund again
    - Cancel the refund
    - Give them their money back
    - What is our refund policy?
    - Can they get a refund?
    - How much did we refund in total this month?

scope:
  tools: [customers.find, stripe.refunds.ofCustomer, intercom.contacts.addNote]

inputs:
  customer:
    description: The customer, by name, e-mail address, invoice number, or an Intercom or Stripe id or link.
    type: candidates
    from: [name, email, id, link, code]
    required: true
    question: Which customer is this about? A name, an e-mail address, an invoice number or a link will do.
  amount:
    description: The amount of the refund.
    type: amount

figures:
  sent: Refunded
  pending: Not sent yet
  failed: Not refunded

findings:
  state: { name: The refund is, type: choice, choices: [sent, pending, waiting for the customer, failed, cancelled] }
  date: { name: Issued on, type: date }
  payment: { name: Payment, type: id }
hide: [findings]

steps:
  - id: who
    about: Find the customer in Intercom and Stripe, or ask who is meant.
    tool: customers.find
    args: { candidates: inputs.customer }
    confirms: customer

  - id: refunds
    about: List the refunds of all their payments, failed ones too.
    when: steps.who.stripe
    tool: stripe.refunds.ofCustomer
    args: { customer: steps.who.stripe.id }

  - id: answer
    about: Say how the refund that was asked about stands, or else the latest.
    script: answer.js
    args: { who: steps.who, refunds: steps.refunds, amount: inputs.amount, timeZone: task.timeZone }

  - id: note
    about: Leave the answer as an internal note on the contact.
    when: steps.who.contact
    tool: intercom.contacts.addNote
    args: { contactId: steps.who.contact.id, report: steps.answer }

report: steps.answer
