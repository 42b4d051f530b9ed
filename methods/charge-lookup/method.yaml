# yaml-language-server: $schema=../../schema/method.schema.json
id: charge-lookup
title: Look up a charge
description: >-
  Says what a charge on a customer's card or statement was for, and whether they were charged twice. It can find the
  customer by a card's last four digits. It never refunds or charges anything.

routing:
  examples:
    - What is this charge on their card?
    - Were they charged twice?
    - The customer sees $120 on the card ending 1234, what is it?
    - Was Contoso double charged?
    - Did we bill Contoso twice?
    - Did Contoso get double billed this month?
    - Contoso says they paid twice.
    - Contoso sees two charges on their card.
    - Contoso has two identical payments on their bank statement.
    - Is there a duplicate charge for Contoso?
    - Check Contoso for duplicates.
    - Contoso double charge
    - Did we take Contoso's money two times?
    - Contoso thinks we charged them more than once for the same invoice.
    - Did Contoso's payment go through twice?
    - The same amount left Contoso's account twice. Is that right?
    - Contoso claims that we debited them 2x.
    - Can you verify that Contoso was charged just once?
    - Is it one charge or two for Contoso?
    - Contoso noticed a second charge a few minutes after the first.
    - They see 2 charges a month, were they billed double?
    - Why does Contoso get two charges from us?
    - Contoso wrote "you took the payment twice!" Did we?
    - Any repeated transactions on Contoso's card?
    - Make sure that Contoso hasn't been hit twice.
    - Contoso reports multiple charges on the same day.
    - Did Contoso pay the same bill again by accident?
    - Possible dupe on Contoso's card, can you confirm?
    - Contoso's bank shows both payments, is one a duplicate?
    - How many times was Contoso charged this month?
    - What was the $120 charge for?
    - What is the $120 that we took from Contoso?
    - Contoso doesn't recognise a charge of $120.
    - Contoso wants to know what the $120 on their card ending in 1234 is for.
    - Who does the $120 payment on card 1234 belong to?
    - Which customer was charged $120 on a card ending with 1234?
    - Identify a $120 charge, last 4 digits 1234.
    - Unknown charge, $120, Visa 1234
    - Can you trace a payment of $120 from the card that ends in 1234?
    - Someone has an unexplained $120 from us on their statement, last four 1234.
    - Which invoice does the $120 on Mastercard 1234 match?
    - Find the transaction for $120 on card ending 1234.
    - A caller says we debited $120 and has no idea why. Their card ends 1234.
    - What did we bill $120 for on card 1234?
    - Their accountant can't place a $120 card payment.
    - Look up $120, ending 1234.
    - The bank statement shows EXAMPLE* SUBSCR $120, what does it cover?
    - What does this unrecognised payment relate to?
    - Did we bill Contoso two times for one month?
    - Contoso says they were billed double.
    - Did only one payment go through for Contoso?
    - Contoso is seeing a pair of matching charges.
    - Contoso's statement lists us twice.
    - Were two payments taken from Contoso?
    - Did we accidentally take a second payment from Contoso?
    - Contoso insists that the card was run twice.
    - Did we collect the same invoice from Contoso twice?
    - Contoso charged 2x?
    - dup charge Contoso?
    - Can you rule out a double payment for Contoso?
    - Contoso sent a screenshot with two debits of the same amount.
    - Is Contoso right that they've been charged two times?
    - Confirm that there was a single charge for Contoso and not two.
    - Contoso thinks the money came out twice.
    - Was there an extra, identical charge on Contoso's card?
    - mystery $120 on card 1234
    - $120 on 1234, what's it for and who is it
    - Whose card ends in 1234? There is a $120 charge on it.
    - What does the $120 on card 1234 pay for?
    - A cardholder is asking abt $120, card ending 1234, and gave no company name.
    - Can you match $120 and last four 1234 to an account?
    - Contoso queries a $120 debit on the card ending 1234.
    - Please tell me what was bought with the $120 charged to 1234.
    - Explain the $120 transaction on the card with last digits 1234.
    - Why did we charge Contoso twice?
    - Were they double charged?
    - Did we double bill Contoso this month?
    - They say we billed them twice, is that right?
    - Why did we take two payments from Contoso?
    - Why are they being charged twice?
    - The customer sees two charges on their statement
    - Is there a duplicate payment on their account?
    - Did they pay the same invoice twice?
    - What is this $80 charge on their card?
    - They don't recognise a charge on their bank statement, what is it for?
    - Whose is the $80 payment on the card ending in 1234?
    - What was the last charge to their card?
    - Did we bill Contoso double?
    - Did we dbl charge Contoso?
    - Have we double billed Contoso this time?
  declines:
    - Refund the duplicate.
    - Refund the second charge to Contoso.
    - Reverse Contoso's double payment.
    - Charge Contoso $120.
    - Charge the card ending 1234 again.
    - Remove the card ending 1234 from Contoso's account.
    - Does Contoso have a duplicate account?
    - Merge the duplicate contacts for Contoso.
    - Contoso got the same email twice, why?
    - Did we invite Contoso twice?
    - Is Contoso double booked for the demo?
    - Why does Contoso see duplicate rows in the report?
    - Who is in charge of Contoso's onboarding?
    - Do we charge for extra storage?
    - What do we do when someone is charged twice?
    - Which cards do we accept?
    - Why did Contoso get two invites?
    - Is Contoso listed twice in the CRM?
    - Did Contoso open the same ticket twice?
    - Contoso's notifications arrive twice.
    - Void the duplicate payment for Contoso.
    - Did Contoso get the gift card we sent?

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
