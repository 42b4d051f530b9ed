# yaml-language-server: $schema=../../schema/method.schema.json
id: amount-owed
title: What a customer owes
description: >-
  Says whether a customer has paid, what they owe, when it is due and since when it is overdue, and gives an invoice's
  link to pay and its PDF. It never sends, voids or settles an invoice.

routing:
  examples:
    - Has Acme paid?
    - Did they pay it?
    - Did they pay the last invoice?
    - Has the October invoice been paid yet?
    - Is this invoice still open?
    - How much does Acme owe us?
    - What is their outstanding balance?
    - Does Acme have any unpaid invoices?
    - Is anything overdue on their account?
    - When is their invoice due?
    - How late is their invoice?
    - Get me the PDF of their latest invoice
    - Can you send me a copy of their invoice?
    - I need the payment link for their open invoice
    - Where can they download or pay the invoice?
  declines:
    - Mark the invoice as paid
    - Void their open invoice
    - Send the invoice to the customer
    - Send them a payment reminder
    - Extend the due date of their invoice
    - Write off what they owe
    - Why did their payment fail?
    - What changed on their invoice?
    - Why do they owe more than last month?
    - Which customers have overdue invoices?

scope:
  tools: [customers.find, stripe.invoices.summaries, intercom.contacts.addNote]

inputs:
  customer:
    description: The customer, by name, e-mail address, invoice number, or an Intercom or Stripe id or link.
    type: candidates
    from: [name, email, id, link, code]
    required: true
    question: Which customer is this about? A name, an e-mail address, an invoice number or a link will do.
  invoice:
    description: The number of the invoice, as printed on it. With none, the whole account is meant.
    type: candidates
    from: [code]
  month:
    description: The month in which the invoice was issued.
    type: month

figures:
  overdue: Overdue
  unpaid: Unpaid
  due: Not yet due
  written_off: Written off
  settled: Paid

findings:
  paid: { name: Paid, type: yesNo }
  invoice: { name: Invoice, type: id }
  overdue_since: { name: Overdue since, type: date }
hide: [findings]

steps:
  - id: who
    about: Find the customer in Intercom and Stripe, or ask who is meant.
    tool: customers.find
    args: { candidates: inputs.customer }
    confirms: customer

  - id: invoices
    about: List their invoices, with what is paid and owed on each.
    when: steps.who.stripe
    tool: stripe.invoices.summaries
    args: { customer: steps.who.stripe.id }

  - id: answer
    about: Say how the invoice that was asked about stands, or else the whole account.
    script: answer.js
    args:
      {
        who: steps.who,
        invoices: steps.invoices,
        numbers: inputs.invoice,
        month: inputs.month,
        timeZone: task.timeZone,
      }

  - id: note
    about: Leave the answer as an internal note on the contact.
    when: steps.who.contact
    tool: intercom.contacts.addNote
    args: { contactId: steps.who.contact.id, report: steps.answer }

report: steps.answer
