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
    - customers.find
    - intercom.contacts.addNote
    - stripe.invoices.list
    - stripe.invoices.get
    - stripe.balanceTransactions.list
    - stripe.subscriptions.list

inputs:
  customer:
    description: The customer's name or e-mail address, an invoice number, or an Intercom or Stripe id or link.
    type: candidates
    from: [name, email, id, link, code]
    required: true
    question: Which customer is this about? A name, an e-mail address, or an Intercom or Stripe link will do.
  month:
    description: The month in which the invoice was issued. With none, the latest invoice is meant.
    type: month
  day:
    description: The day on which the invoice was issued or charged, when the request names one.
    type: day
  against:
    description: The month of the invoice to compare with, when the request names one. With none, the one before is meant.
    type: baseMonth
  invoice:
    description: The number of the invoice, as printed on it.
    type: candidates
    from: [code]
  amount:
    description: The amount that the asker gave, be it the change, the invoice or one charge on it.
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

findings:
  invoice: { name: Invoice, type: id }
  compared_with: { name: Compared with, type: id }
  replaces: { name: Replaces the void invoice, type: id }
  billing_day_moved: { name: Billing day moved to, type: date }
  # The causes, each with its share of the total.
  seats_added: { name: Seats added, type: amount }
  seats_removed: { name: Seats removed, type: amount }
  tier_changed: { name: Another price tier, type: amount }
  price_changed: { name: Price changed, type: amount }
  plan_changed: { name: Plan changed, type: amount }
  interval_changed: { name: Billing interval changed, type: amount }
  item_added: { name: Item added, type: amount }
  item_removed: { name: Item removed, type: amount }
  own_interval: { name: Item that renews at its own interval, type: amount }
  trial_ended: { name: Trial or free period ended, type: amount }
  trial_started: { name: Free period began, type: amount }
  short_first_period: { name: Short first period, type: amount }
  subscription_started: { name: Subscription began, type: amount }
  period_charge: { name: Charge for the period, type: amount }
  mid_period_change: { name: Change in mid-period, type: amount }
  unused_time: { name: Credit for unused time, type: amount }
  earlier_proration: { name: Proration on the earlier invoice, type: amount }
  usage_changed: { name: Usage changed, type: amount }
  already_billed: { name: Usage already billed, type: amount }
  threshold_reached: { name: Usage reached a threshold, type: amount }
  one_off_changed: { name: One-off items changed, type: amount }
  discount_started: { name: Discount began, type: amount }
  discount_ended: { name: Discount ended, type: amount }
  discount_changed: { name: Discount on another amount, type: amount }
  tax_rate_changed: { name: Tax rate changed, type: amount }
  tax_status_changed: { name: Tax began or stopped, type: amount }
  tax_followed: { name: Tax on another amount, type: amount }
  shipping_changed: { name: Shipping changed, type: amount }
  credit_changed: { name: Credit or balance, type: amount }
  not_shown: { name: Cause not in the records, type: amount }

# The figures say the same to people.
hide: [findings]

guidance: >-
  The total is the change in the amount due. Seats are a change of quantity at the old price, and any other change to a
  subscription's items is plan. A discount that ends is a positive figure. Credits are the account balance, credit notes
  and credit grants. What the records do not account for stays unexplained. Each figure has a cause, which is a
  finding, and arithmetic that ends in its amount.

steps:
  - id: who
    about: Find the customer in Intercom and Stripe.
    tool: customers.find
    confirms: customer
    args:
      candidates: inputs.customer

  # Which invoices?
  - id: linked
    about: Read the invoices that the request names.
    tool: stripe.invoices.get
    each: steps.who.named[?starts_with(@, 'in_')]
    args:
      id: item

  - id: latest
    about: List their latest invoices.
    when: steps.who.stripe
    tool: stripe.invoices.list
    args:
      customer: steps.who.stripe.id
      mostLines: "`100`"

  - id: recent
    about: Read them as a history, and choose the invoice that was asked about and what to compare it with.
    script: choose.js
    args:
      who: steps.who
      pages: "[steps.latest]"
      linked: steps.linked[].invoice
      asked: inputs
      timeZone: task.timeZone

  - id: older
    about: Look further back when the latest invoices do not reach far enough.
    when: steps.recent.olderThan
    tool: stripe.invoices.list
    args:
      customer: steps.who.stripe.id
      startingAfter: steps.recent.olderThan
      limit: "`100`"
      mostLines: "`10`"

  - id: further
    about: Choose again with the older invoices.
    when: steps.recent.olderThan
    script: choose.js
    args:
      who: steps.who
      pages: "[steps.latest, steps.older]"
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
      customer: steps.who.stripe.id

  - id: subscriptions
    about: Find whether a free period was a trial.
    when: (steps.further || steps.recent).hasFreeItem
    tool: stripe.subscriptions.list
    args:
      customer: steps.who.stripe.id
      ifAllowed: "`true`"

  # What changed, and why?
  - id: answer
    about: Reconcile the invoices, name each cause, and write the reply.
    script: answer.js
    args:
      choice: steps.further || steps.recent
      whole: steps.whole[].invoice
      transactions: steps.balance.transactions
      subscriptions: steps.subscriptions.subscriptions
      who: steps.who
      timeZone: task.timeZone

  - id: note
    about: Leave the answer as an internal note on the contact.
    when: steps.who.contact
    tool: intercom.contacts.addNote
    args:
      contactId: steps.who.contact.id
      report: steps.answer.report

report: steps.answer.report
