# yaml-language-server: $schema=../../schema/method.schema.json
id: billing-support
title: Explain an invoice change
description: >-
  Explains why a customer's Stripe invoice is higher, lower or different from the one before, charge by charge, and
  leaves an internal billing note in Intercom. It never refunds, credits, edits or sends anything.
customerDraft: true

routing:
  examples:
    - Contoso is asking in Intercom why their November invoice jumped by $480. Check Stripe and leave an internal billing note on their contact explaining the increase.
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
    - What made the bill for Contoso go up?
    - What is driving the rise for Contoso?
    - Reason for the increase at Contoso?
    - Contoso's invoice is up, what's the cause?
    - Contoso invoice lower, why
    - bill changed for Contoso, what happened
    - Why is Contoso being charged a different amount?
    - Contoso says it costs more this month. Why?
    - How come Contoso's total is bigger than it normally is?
    - Contoso is surprised by the size of the latest bill.
    - Contoso is questioning this month's amount.
    - Contoso disputes the higher total and wants it explained.
    - Contoso got a shock when the invoice arrived. What is different about it?
    - The accountant at Contoso spotted that we billed less than before and wants the reason.
    - Their CFO noticed that the amount moved since the last cycle. What caused that?
    - Help me understand why Contoso's charges went up.
    - I need an explanation of Contoso's invoice increase.
    - Why did we invoice Contoso more this time?
    - Contoso's bill isn't what they expected.
    - The amount on Contoso's latest invoice doesn't look like the usual one.
    - Contoso's monthly cost crept up and nobody there knows why.
    - Which line items made Contoso's invoice more expensive?
    - What pushed Contoso's bill up?
    - Where does the difference on Contoso's statement come from?
    - Contoso wrote "we didn't change anything, so why the new price?"
    - Contoso is unhappy about a price hike.
    - Contoso's bill doubled, what is going on?
    - Contoso's renewal is much higher than last year.
    - Explain the new total for Contoso.
    - Contoso was billed differently from the month before.
    - Give me the breakdown of what changed for Contoso, month over month.
    - Contoso invoice diff
    - Why did the bills of Contoso and Fabrikam change?
    - Contoso and Fabrikam both saw their invoices increase. Explain each one.
    - Two customers are complaining about higher bills, Contoso and Fabrikam.
    - Why did CON-0042 go up?
    - Explain CON-0042.
    - Why is CON-0042 more than the one before it?
    - CON-0042 is bigger than usual.
    - Compare CON-0042 with the prior invoice.
    - What is different about CON-0042?
    - The total on CON-0042 is not the same as last time, what's the reason?
    - They sent over CON-0042 and say that the amount is off.
    - The customer is querying CON-0042, can you break it down?
    - Why is Contoso being charged VAT now?
    - Why is there tax on their invoice all of a sudden?
    - What is the $300 on Contoso's invoice?
    - What is this line on their bill for?
    - Why did the discount disappear from Contoso's invoice?
    - Why is there a proration on Contoso's bill?
    - I have them on the phone now, why has their bill risen?
    - Before I close this ticket, why was their invoice so high?
    - y did their bill go up
    - what bumped Contoso's invoice
    - wat happened to Contoso's total
    - Why are we billing Contoso more than we used to?
    - Contoso is being billed less now, how come?
    - Contoso was charged more this cycle and is annoyed.
    - A colleague says Contoso's invoice looks odd next to the previous one.
    - Their bookkeeper is confused by the jump between the two bills.
    - Their finance lead wants to know what accounts for the gap between this invoice and the last.
    - Contoso's total is suspiciously low this time. Did something come off?
    - Contoso expected the usual figure and got a larger one.
    - The latest bill for Contoso came out different and I can't tell why.
    - I can't see what is making Contoso's invoice higher.
    - Any idea why Contoso's amount is not what it was in October?
    - Could you look into the change on Contoso's most recent invoice?
    - What's the reason for Contoso's price change?
    - "Contoso: price increase, needs explaining"
    - Contoso's subscription got pricier, what was added?
    - Contoso's costs shot up out of nowhere.
    - Why the sudden spike in what Contoso pays?
    - Contoso asks "why am I paying extra this month?"
    - 'The customer is cross: "this is way more than we normally pay"'
    - Something changed in Contoso's billing this month. What was it?
    - Contoso wants the higher amount justified.
    - Contoso doesn't get why the bill is different.
    - Why is the total not the same as before for Contoso?
    - Can you account for the variance on Contoso's invoice?
    - Contoso's last two bills don't match.
    - Contoso's invoice decreased, was that intended?
    - You have charged us more this month.
    - someone on live chat rn asking abt a bigger bill
    - Got a ticket about an unexpectedly large invoice, why is it so much?
    - "Same question from Contoso and Fabrikam: why is the amount different this month?"
    - What changed on the invoices for Contoso and for Fabrikam?
    - CON-0042 vs the previous one
    - what changed in CON-0042
    - CON-0042 looks too high, where does the extra come from?
    - Why isn't CON-0042 their normal amount?
    - Invoice CON-0042 jumped and the customer wants a reason.
    - CON-0042 is lower than I expected.
    - Can you tell me what caused the difference on CON-0042?
    - Someone forwarded CON-0042 asking "why so much?"
    - y was Contoso billed so much
    - Why is Contoso getting billed extra?
    - Contoso is being charged more than before.
    - Contoso is now billed a higher amount, what for?
    - Why did Contoso's bill go up?
    - Why did Contoso's invoice change?
    - Why has Contoso's bill changed?
    - Why is Contoso's invoice higher this month?
    - Why did Contoso's total increase?
    - Why did Contoso's bill drop?
    - Why is Contoso's bill so high?
    - Why did Contoso's charge jump?
    - Why is Contoso's invoice different?
    - Why did Contoso's price change?
    - Why is Contoso's renewal more expensive?
    - Explain Contoso's bill increase.
    - What changed in Contoso's bill?
    - The customer wrote "our bill went up a lot", can you look?
    - 'Got a message from Robin at Contoso: "why are we suddenly paying more?"'
    - 'Contoso emailed: "our invoice is higher and we don''t know why"'
    - Robin says "our charges increased quite a bit".
    - y is their invoice more than before
    - Reconcile the latest invoice for Contoso.
    - Reconcile Contoso's bill.
    - Why did the invoice for Contoso change this month?
    - There is a mismatch between Contoso's invoices.
    - What is the delta on Contoso's bill?
    - Contoso wrote in because this one is a lot more than they budgeted. What is behind it?
    - The total for Contoso jumped against last month, and I need something to tell them.
    - Why is Contoso's total different this period?
    - Contoso is puzzled that the new invoice is bigger.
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
    - Lower Contoso's bill to what it was.
    - Put Contoso back on the old price.
    - Give Contoso 20% off from now on.
    - Tell Contoso why their bill changed.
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
    - What currency are they billed in?
    - Which customers had their bill go up?
    - Why can't they open their invoice?
    - What is the sum of all invoices this year?
    - Why did their usage go up?
    - Why did our hosting bill go up?
    - Why did Contoso's API traffic jump?
    - Why did the number of tickets from Contoso increase?
    - Why did Contoso's satisfaction score drop?
    - Why is Contoso's response time higher than usual?
    - Why did Contoso change their admin?
    - What changed in Contoso's settings?
    - What changed in the latest release?
    - Contoso's headcount went down, any idea why?
    - Why is the app slower for Contoso this month?
    - Why did Contoso's active users go down?
    - How does our pricing compare with the competition?
    - Should we raise prices for Contoso?
    - Contoso wants a discount, what can we offer?
    - How does proration work in general?
    - Why did Contoso's error rate spike?
    - Why is Contoso's storage use so high?
    - Why did Contoso's logo change?
    - Why did Contoso's health score go down?
    - Why are Contoso's page load times higher this week?
    - Explain Contoso's permissions setup.
    - Explain the difference between the two plans.
    - What is the difference between Contoso's two workspaces?
    - Why did Contoso's ticket volume double?
    - Why did our own office bill go up?
    - Is Contoso going to complain about the price?
    - Change Contoso's invoice to the old amount.
    - Correct the total on CON-0042.
    - Who is the billing contact for Contoso?
    - What is Contoso's billing email?
    - What's the total of all our invoices for the month?
    - How much did we invoice in all last month?
    - Contoso wants a credit for the increase.
    - Which customers' invoices went up?
    - Whose invoices went up this month?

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
