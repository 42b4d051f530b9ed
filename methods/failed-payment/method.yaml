# yaml-language-server: $schema=../../schema/method.schema.json
id: failed-payment
title: Failed payment
description: >-
  Explains why a customer's payment failed or has not arrived, what happens next and when, and what the customer can do.

routing:
  examples:
    - Why did Contoso's payment fail?
    - Contoso says their card was declined. What happened?
    - When will Stripe retry the failed payment for Contoso?
    - Why did their payment fail?
    - Why was their card declined?
    - Why is Contoso past due?
    - Why was this customer's charge declined, and what happens next?
    - Their payment didn't go through, can you find out why?
    - What is the decline reason on Contoso's last payment?
    - Why is Contoso's invoice still unpaid?
    - When is the next payment attempt for Contoso?
    - Did the failed charge for Contoso go through in the end?
    - Contoso's renewal payment bounced. Check Stripe and leave a note.
    - Why couldn't we charge their card?
    - Check the failed payment in this conversation.
    - Their card keeps getting rejected.
    - Contoso payment failed
    - failed charge on Contoso, why
    - Contoso's card got declined, when do we retry?
    - When's the next retry for Contoso?
    - Will we try Contoso's card again, and on which day?
    - Is a retry scheduled for Contoso?
    - What did the bank say when it refused Contoso's payment?
    - Which error code did Contoso's card give?
    - What went wrong with Contoso's payment?
    - What stopped Contoso's payment?
    - Contoso got an email saying that their payment was unsuccessful.
    - Contoso says there is money in the account but the charge won't go thru.
    - Contoso tried to pay and it was rejected.
    - Contoso can't pay, the card isn't accepted.
    - We were unable to take payment from Contoso. What now?
    - Collection failed for Contoso, what are the next steps?
    - Why did Stripe not manage to collect Contoso's money?
    - The charge on Contoso's card did not work.
    - Contoso's card isn't working for the subscription.
    - Has Contoso's card expired, or was it insufficient funds?
    - Is something wrong with Contoso's card?
    - Contoso's direct debit was returned, do we know the cause?
    - Contoso's autopay failed again overnight.
    - What is the story with the declined transaction for Contoso?
    - Contoso had a payment problem this month, what was it?
    - Contoso is in dunning, what caused it?
    - Why was the billing attempt for Contoso denied?
    - I have to explain to Contoso why their card bounced.
    - Robin from Contoso says her card was refused.
    - The customer wrote "my card keeps failing". Why?
    - The card bounced. What's the reason?
    - Payment got declined, can you see why?
    - I'm in a chat with someone whose payment was rejected, what happened?
    - How many times have we attempted Contoso's payment?
    - We couldn't take Contoso's payment, what comes next?
    - Contoso's payment failed, so what happens next?
    - What should I tell Contoso about their failed payment?
    - Contoso's charge was declined. What do they need to do?
    - What happens now that Contoso's card has bounced?
    - Contoso declined, why
    - decline reason for Contoso pls
    - why didnt Contoso's renewal go thru
    - Why did the bank turn down Contoso's card?
    - Contoso's payment was blocked, by whom?
    - Stripe shows a failure for Contoso, what does it mean?
    - Contoso's last payment errored.
    - Contoso is asking why their subscription payment was not successful.
    - Contoso got a "payment failed" notice and swears that the card is fine.
    - Is there going to be another attempt on Contoso's card?
    - When do we try charging Contoso again after the decline?
    - Contoso's invoice couldn't be collected. Cause?
    - Why can't we get Contoso's payment to go through?
    - The money didn't come out of Contoso's account, what went wrong with the charge?
    - Could you find out the cause of the card failure at Contoso?
    - why was the card rejected
    - their renewal charge failed again, any idea why
    - customer's payment won't process, what's the problem
    - Contoso says the payment bounced.
    - Why did Contoso's charge fail?
    - Why was Contoso's card declined?
    - Why did Contoso's renewal fail?
    - Why was Contoso's payment rejected?
    - Why didn't Contoso's payment go through?
    - Why did the payment for Contoso fail?
  declines:
    - Retry Contoso's failed payment now.
    - Charge their card again.
    - Run Contoso's card once more.
    - Update the card on file for Contoso.
    - Refund Contoso's last payment.
    - Mark the unpaid invoice as paid.
    - Cancel the past due subscription.
    - Email Contoso that their payment failed.
    - Suspend Contoso until they pay.
    - List all customers with failed payments.
    - When is Contoso's next invoice due?
    - Which card does Contoso have on file?
    - Why did the deploy fail?
    - Why did Contoso's export fail?
    - Why did the data import for Contoso fail last night?
    - Contoso's sync keeps failing, why?
    - Why can't Contoso log in?
    - Contoso's SSO login was rejected.
    - Why did our email to Contoso bounce?
    - Why did Contoso decline the meeting invite?
    - Why was Contoso's feature request rejected?
    - When will the webhook to Contoso be retried?
    - Contoso's password reset didn't go through.
    - What is our policy on failed payments?
    - How long is the grace period after a payment fails?
    - How many days do customers get before we suspend them for a declined card?
    - When do we lock an account for non-payment?
    - Do we shut off access as soon as a charge is declined?
    - What's the rule for customers whose card bounces?
    - Are we allowed to disable someone three days after a failed payment?
    - How soon after an unsuccessful payment can we freeze a workspace?
    - Remind me how long people keep access when their renewal doesn't go through.
    - At what point does a customer who hasn't paid get cut off?
    - Is there a standard process for blocking accounts that don't pay?
    - Will they be locked out?
    - Do users lose the service immediately if we can't collect?
    - What do we normally do when a card fails?
    - Can I tell a customer that they won't be suspended yet?
    - lockout policy?
    - How long do we wait before deactivating unpaid accounts?
    - Why did Contoso's backup fail?
    - Why did Contoso's upload fail yesterday?
    - Contoso's integration test failed, what went wrong?
    - Why did Contoso fail the security review?
    - Why did the call with Contoso drop?
    - Why was Contoso's API request declined?
    - Contoso's invite didn't go through.
    - Why did Contoso's domain verification fail?
    - Why is Contoso locked out of the admin panel?
    - How many days after the first failed payment do we restrict an account?
    - Is it too early to lock someone whose card was declined on Monday?
    - Am I OK to suspend an account ten days after the first decline?
    - A customer is worried about losing access because of a bounced payment. What is the rule?
    - What did we agree about cutting off people who haven't paid?
    - Is it one week or two before we lock out after a failed charge?
    - How much time do we give people to fix their card?
    - When does access get switched off if the payment keeps failing?
    - What's the official line on suspension for missed payments?
    - Do we block accounts right away on a decline?
    - grace period for failed payments?
    - What is our dunning policy?
    - In general, what happens to an account when a payment fails?
    - I forget our guideline for locking accounts.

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
