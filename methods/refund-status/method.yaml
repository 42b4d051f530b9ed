# yaml-language-server: $schema=../../schema/method.schema.json
id: refund-status
title: Find a refund
description: >-
  Says where a customer's refund is: sent, pending or failed, and why. It never issues, repeats or cancels a refund.

routing:
  examples:
    - Where is the refund for Contoso?
    - Has Contoso been refunded?
    - Why did their refund fail?
    - What's the status of Contoso's refund?
    - Refund status for Contoso
    - Contoso refund?
    - Any update on the refund?
    - Where's their refund?
    - Contoso hasn't received their refund.
    - Contoso says the refund never arrived.
    - Contoso is chasing a refund that we promised two weeks ago.
    - Contoso can't see the refund on their statement.
    - Did Contoso's refund go through?
    - Did the refund to Contoso succeed or fail?
    - Is Contoso's refund still pending?
    - Has the refund reached Contoso yet?
    - When will Contoso get their refund?
    - When was the refund sent to Contoso?
    - Was a refund ever issued to Contoso?
    - Did we actually send Contoso their money back?
    - Has Contoso had the money back?
    - Contoso asks where their money is.
    - Contoso is waiting for their money to come back.
    - They say they haven't got their money back yet.
    - Have we paid Contoso back?
    - Did we return the money to Contoso?
    - Has Contoso's reimbursement been processed?
    - We agreed to reimburse Contoso. Did that happen?
    - What happened to the $400 refund for Contoso?
    - What became of Contoso's refund?
    - Track down Contoso's refund.
    - Can you check on the refund we gave Contoso?
    - I refunded Contoso last week, has it landed?
    - A teammate told Contoso that they were refunded, but nothing is showing.
    - Contoso's refund is missing.
    - Why is Contoso's refund taking so long?
    - Is the refund for Contoso stuck?
    - Has the refund for Contoso cleared?
    - Is Contoso's refund on its way?
    - Contoso wants an ETA on their refund.
    - Contoso wrote "still no refund!" Can you look?
    - How much did we refund Contoso, and when?
    - Was the money credited back to Contoso's card?
    - They would also like news of the refund.
    - Did Contoso's repayment complete?
    - Contoso is still waiting on their refund.
    - Contoso has yet to be reimbursed.
    - Contoso was told that they'd be paid back and has seen nothing.
    - Contoso is still out of pocket, did the refund go out?
    - And where has the refund got to?
    - Contoso can't find the refund in their bank account.
    - Did the money we returned to Contoso arrive?
    - Is the reversal for Contoso done?
    - "Refund for Contoso: sent, pending or failed?"
    - Has the money gone back to Contoso's card?
    - A colleague issued a refund for Contoso. Is it complete?
    - Contoso keeps asking when the refund will show up.
    - Did Contoso ever get the money we owed them back?
    - Can you confirm that Contoso's refund was sent?
    - Did the refund bounce?
    - any news on Contoso's refund
    - They are also missing a refund.
    - Contoso wants an update about the refund.
    - Why hasn't Contoso's refund arrived?
    - And where is the refund?
    - What is the status of their refund?
    - Has Contoso been refunded yet?
    - Did we refund them?
    - Did their refund go through?
    - When was the refund sent?
    - They are still waiting for their refund
    - The customer hasn't received the $80 refund, what happened?
    - Is their refund still pending?
    - Did they get their money back?
    - Did Acme get a full refund?
    - Did they get a partial refund or the whole amount?
    - Was Acme refunded in full, or only in part?
    - Wheres the refund for Contoso?
    - Contoso is waiting on money back.
    - Did the refund ever reach them?
    - Contoso says that they still don't have their refund.
  declines:
    - Refund Contoso.
    - Refund Contoso's invoice.
    - Please refund the last payment from Contoso.
    - Refund Contoso $50.
    - Can you refund them?
    - Issue a refund to Contoso.
    - Process a full refund for Contoso.
    - Give Contoso their money back.
    - Reimburse Contoso for last month.
    - Contoso wants a refund.
    - Contoso wants their money back for the increase.
    - Contoso is asking for a partial refund, go ahead.
    - Send the refund again.
    - Cancel Contoso's refund.
    - Should we refund Contoso?
    - Is Contoso eligible for a refund?
    - What is our refund policy?
    - Do we give refunds on annual plans?
    - How long do refunds usually take?
    - Who has to approve a refund?
    - How much did we refund in total this month?
    - Has Contoso sent the laptop back?
    - Where is Contoso's swag shipment?
    - Is Contoso still waiting for a reply from us?
    - What is the status of Contoso's feature request?
    - Where is Contoso's data hosted?
    - Any update on Contoso's migration?
    - Refund half of Contoso's last invoice.
    - Go ahead and refund Contoso's payment.
    - Contoso needs refunding today.
    - Pay Contoso back for October.
    - Credit Contoso $50 for the outage.
    - Did Contoso get back to us?
    - Has Contoso returned the signed form?
    - Is Contoso still waiting for the fix?
    - Has Contoso got their access back?
    - Why didn't Contoso's payment go through?
    - Why did Contoso's payment fail?
    - Why did Contoso's charge fail?
    - Their payment didn't go through, can you find out why?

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
