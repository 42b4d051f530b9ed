# yaml-language-server: $schema=../../schema/method.schema.json
id: billing-support
title: Explain an invoice change
description: >-
  Explains why a customer's Stripe invoice is higher, lower or different from the one before, charge by charge, and
  leaves an internal billing note in Intercom. It never refunds, credits, edits or sends anything.
customerDraft: true

routing:
  examples:
    - Acme is asking in Intercom why their November invoice jumped by $480. Check Stripe and leave an internal billing note on their contact explaining the increase.
    - Why did their invoice change this month?
    - Why is this bill higher than last month?
    - Why did their invoice go up?
    - Their bill went down, what happened?
    - Can you check the billing discrepancy in this thread?
    - Explain the latest invoice
    - Break down the difference between their last two invoices
    - Compare the October and November invoices
    - Reconcile this invoice against the previous one
    - The customer says they were charged more than usual, can you find out why?
    - They think we overcharged them, please look into it
    - What is the extra charge on their bill?
    - Why are they paying more now?
    - Walk me through the increase on their renewal
    - Why were they charged this amount?
    - Why was the customer billed extra?
    - They don't understand why they were charged so much
    - Their invoice total looks wrong, can you check it?
    - What changed since their previous bill?
    - Why did their price go up?
    - Why do they owe more than expected?
    - Why did they pay less than the month before?
    - What happened with their invoice?
    - Why is their invoice $200 more?
    - Why did the invoice for this customer drop?
  declines:
    - Refund their invoice
    - Void the November invoice
    - Give them a credit for the difference
    - Apply a coupon to their next invoice
    - Cancel their subscription
    - Upgrade them to the annual plan
    - Add three seats to their subscription
    - Send the invoice to the customer
    - Create a new invoice
    - Mark the invoice as paid
    - Change the billing address on their invoice
    - Why did their payment fail?
    - Why was their card declined?
    - Brief me on this account before my call
    - How much will their next invoice be?
    - Why did our revenue go up this month?
    - Did they pay the last invoice?
    - Has this invoice been paid?
    - When is their invoice due?
    - List their invoices
    - What is their invoice number?
    - Which address are they billed at?
    - Which customers had their bill go up?
    - Why can't they open their invoice?
    - What is the sum of all invoices this year?
    - Why did their usage go up?
    - Why did our hosting bill go up?

scope:
  tools:
    - intercom.contacts.find
    - intercom.contacts.addNote
    - stripe.customers.search
    - stripe.invoices.list
    - stripe.invoices.get
    - stripe.balanceTransactions.list

inputs:
  customer:
    description: The customer's name or e-mail address, or an Intercom or Stripe id or link.
    type: candidates
    from: [name, email, id, link]
    required: true
    question: Which customer is this about? A name, an e-mail address, or an Intercom or Stripe link will do.
  month:
    description: The month in which the invoice was issued. With none, the latest invoice is meant.
    type: month
  against:
    description: The month of the invoice to compare with, when the request names one. With none, the one before is meant.
    type: baseMonth
  invoice:
    description: The number of the invoice, as printed on it.
    type: candidates
    from: [code]
  amount:
    description: The size of the change, as the asker gave it.
    type: amount

figures:
  seats: Seats
  plan: Plan
  usage: Usage
  proration: Proration
  one_off: One-off items
  discounts: Discounts
  tax: Tax
  shipping: Shipping
  credits: Credits

guidance: >-
  The total is the change in the amount due. Seats are a change of quantity at the old price, and any other change to a
  subscription's items is plan. A discount that ends is a positive figure. Credits are the account balance, credit notes
  and credit grants. What the records do not account for stays unexplained.

steps:
  # Who is the customer?
  - id: pasted
    about: Pick out any Stripe ids and links in the request.
    when: inputs.customer[?contains(@, 'cus_') || contains(@, 'in_')]
    script: pasted.js
    args:
      candidates: inputs.customer

  - id: linked
    about: Read the invoices that were linked, which also say whose they are.
    tool: stripe.invoices.get
    each: steps.pasted.invoiceIds
    args:
      id: item

  - id: contacts
    about: Look the customer up in Intercom.
    tool: intercom.contacts.find
    args:
      candidates: "[steps.pasted.candidates || inputs.customer, steps.linked[].customer.id][]"

  - id: contact
    about: Settle on one contact, and read the Stripe id from it or from its company.
    script: contact.js
    confirms: customer
    args:
      matches: steps.contacts.matches
      pasted: steps.pasted
      linkedOwners: "map(&customer, steps.linked)"

  - id: onFile
    about: List the invoices under that id.
    tool: stripe.invoices.list
    each: steps.contact.stripeIds
    args:
      customer: item
      mostLines: "`100`"

  - id: search
    about: Search Stripe only when the id is missing, unknown or belongs to a deleted customer.
    when: "!(steps.contact.isPasted) && !(steps.onFile[?customer && !(customer.deleted)])"
    tool: stripe.customers.search
    args:
      name: steps.contact.name
      email: steps.contact.email

  - id: account
    about: Settle on one Stripe customer. Two that are possible get a question.
    script: account.js
    confirms: customer
    args:
      contact: steps.contact
      onFile: "steps.onFile[].{customerExists: customerExists, customer: customer}"
      found: steps.search.customers

  # Which invoices?
  - id: searched
    about: List the invoices of a customer that the search found.
    when: steps.account.foundBy == 'search'
    tool: stripe.invoices.list
    args:
      customer: steps.account.id
      mostLines: "`100`"

  - id: recent
    about: Choose the invoice that was asked about, and the comparable one before it.
    script: choose.js
    args:
      pages: "[steps.searched || (steps.onFile[?customer.id == $.steps.account.id] | [0])]"
      linked: steps.linked[].invoice
      asked: inputs
      timeZone: task.timeZone

  - id: older
    about: Look further back when the latest invoices do not reach far enough.
    when: steps.recent.olderThan
    tool: stripe.invoices.list
    args:
      customer: steps.account.id
      startingAfter: steps.recent.olderThan
      limit: "`100`"
      mostLines: "`10`"

  - id: further
    about: Choose again with the older invoices.
    when: steps.older
    script: choose.js
    args:
      pages: "[steps.searched || (steps.onFile[?customer.id == $.steps.account.id] | [0]), steps.older]"
      linked: steps.linked[].invoice
      asked: inputs
      timeZone: task.timeZone

  - id: whole
    about: Read every line of a chosen invoice that was too long for the list.
    tool: stripe.invoices.get
    each: (steps.further || steps.recent).cutShort
    limit: 100
    args:
      id: item

  - id: balance
    about: Find where the credit or debt on a chosen invoice came from.
    when: (steps.further || steps.recent).usesBalance
    tool: stripe.balanceTransactions.list
    args:
      customer: steps.account.id

  - id: byEmail
    about: Find a contact for the note when the request gave only a Stripe id that no contact holds.
    when: "!(steps.contact.contactId) && steps.account.email"
    tool: intercom.contacts.find
    args:
      candidates: "[steps.account.email]"

  # What changed?
  - id: answer
    about: Reconcile the invoices, and say what is confirmed and what is open.
    script: answer.js
    args:
      choice: steps.further || steps.recent
      whole: steps.whole[].invoice
      transactions: steps.balance.transactions
      contact: steps.contact
      byEmail: steps.byEmail.matches
      account: steps.account
      timeZone: task.timeZone

  - id: note
    about: Leave the answer as an internal note on the contact.
    when: steps.answer.contactId
    tool: intercom.contacts.addNote
    args:
      contactId: steps.answer.contactId
      report: steps.answer.report

report: steps.answer.report
