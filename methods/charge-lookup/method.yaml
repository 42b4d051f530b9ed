# yaml-language-server: $schema=../../schema/method.schema.json
id: charge-lookup
title: Look up a charge
description: >-
  Says what a charge on a customer's card or statement was for, and whether they were charged twice. It can find the
  customer by a card's last four digits. It never refunds or charges anything.

routing:
  examples:
    - Was Acme charged twice?
    - Were they double charged?
    - Did we double bill Acme this month?
    - They say we billed them twice, is that right?
    - Why did we take two payments from Acme?
    - Why are they being charged twice?
    - The customer sees two charges on their statement
    - Is there a duplicate payment on their account?
    - Did they pay the same invoice twice?
    - What is this $80 charge on their card?
    - They don't recognise a charge on their bank statement, what is it for?
    - Whose is the $80 payment on the card ending in 1234?
    - What was the last charge to their card?
  declines:
    - Refund the duplicate charge
    - Reverse the second payment
    - Charge their card again
    - Dispute this charge
    - Update the card on file
    - Why was their card declined?
    - Why were they charged more than last month?
    - Why did we bill them more in October?
    - What is this line on their invoice?
    - Merge the duplicate contacts

scope:
  tools: [customers.find, stripe.charges.search, stripe.charges.list, stripe.invoices.list, intercom.contacts.addNote]

inputs:
  customer:
    description: The customer, by name, e-mail address, invoice number, or an Intercom or Stripe id or link.
    type: candidates
    from: [name, email, id, link, code]
    question: Which customer is this about? A name, an e-mail address, an invoice number or a link will do.
  amount:
    description: The amount of the charge.
    type: amount
  card:
    description: The last four digits of the card.
    type: text
    phrases:
      [
        "ending in #",
        "ending with #",
        "ending #",
        "ends in #",
        "ends with #",
        "last 4 digits #",
        "last four digits #",
        "last 4 #",
        "last four #",
        "last4 #",
        "card #",
      ]
  month:
    description: The month of the charge.
    type: month

figures:
  charged: Charged
  duplicate: Paid too much

findings:
  charged_twice: { name: Charged twice, type: yesNo }
  explanation:
    name: What the records show
    type: choice
    choices:
      [a duplicate, a refunded duplicate, a possible duplicate, several subscriptions, a failed attempt, no duplicate]
  payment: { name: Payment, type: id }
  invoice: { name: Invoice, type: id }
hide: [findings]

steps:
  - id: card
    about: Read the card's last four digits.
    when: inputs.card
    script: card.js
    args: { card: inputs.card }

  - id: named
    about: With a card, first see whether the request also names a customer.
    when: steps.card && inputs.customer
    tool: customers.find
    args: { candidates: inputs.customer }

  - id: onCard
    about: If it names nobody, find the recent charges on cards that end in those digits.
    when: steps.card && !(steps.named.matches)
    tool: stripe.charges.search
    args: { last4: steps.card.last4, since: steps.card.since }

  - id: holders
    about: See whose charges those are.
    when: steps.onCard
    script: holders.js
    args: { charges: steps.onCard.charges, card: steps.card, amount: inputs.amount, offers: steps.named.offers }

  - id: who
    about: Find the customer in Intercom and Stripe, or ask who is meant.
    tool: customers.find
    args: { candidates: "steps.holders.ids || inputs.customer || `[]`" }
    confirms: customer

  - id: charges
    about: List their payments, failed ones too.
    when: steps.who.stripe
    tool: stripe.charges.list
    args: { customer: steps.who.stripe.id, limit: "`100`" }

  - id: invoices
    about: List their invoices, which say what each payment was for.
    when: steps.who.stripe
    tool: stripe.invoices.list
    args: { customer: steps.who.stripe.id, limit: "`100`", mostLines: "`10`" }

  - id: answer
    about: Match each payment to its invoice, and look for two that paid for the same thing.
    script: answer.js
    args:
      who: steps.who
      isFoundByCard: "!(!(steps.holders.ids))"
      charges: steps.charges
      invoices: steps.invoices.invoices
      hasMoreInvoices: steps.invoices.hasMore
      asked: "{amount: inputs.amount, month: inputs.month, last4: steps.card.last4}"
      timeZone: task.timeZone

  - id: note
    about: Leave the answer as an internal note on the contact.
    when: steps.who.contact
    tool: intercom.contacts.addNote
    args: { contactId: steps.who.contact.id, report: steps.answer }

report: steps.answer
