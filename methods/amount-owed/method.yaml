# yaml-language-server: $schema=../../schema/method.schema.json
id: amount-owed
title: What a customer owes
description: >-
  Says whether a customer has paid, what they owe, when it is due and since when it is overdue, and gives an invoice's
  link to pay and its PDF. It never sends, voids or settles an invoice.

routing:
  examples:
    - Did they pay the last invoice?
    - Has this invoice been paid?
    - When is their invoice due?
    - Has Contoso paid?
    - Did they pay it?
    - Is it paid?
    - Has it been paid yet?
    - Was that one paid?
    - Have they settled it?
    - Is that still outstanding?
    - Is the invoice still open?
    - Did we get the money for it?
    - Has the payment come in?
    - Did we receive their payment?
    - Has that been collected?
    - Is it paid or unpaid?
    - And has it cleared?
    - What's the payment status?
    - Do they still owe it?
    - Were we paid for that?
    - Has CON-0042 been paid?
    - What does Contoso owe?
    - How much does Contoso still owe us?
    - Is Contoso paid up?
    - Is Contoso up to date with payments?
    - Is Contoso behind on their bills?
    - Is anything overdue for Contoso?
    - Any unpaid invoices for Contoso?
    - Contoso amount due
    - What's the balance on Contoso's account?
    - What is outstanding for Contoso?
    - Contoso asks if they have anything left to pay.
    - Contoso believes that they are all square. Are they?
    - What is the total of Contoso's open invoices?
    - How much money are we waiting for from Contoso?
    - Is Contoso in arrears, and since when?
    - Does Contoso have any debt with us?
    - Contoso's finance team wants to know how much remains to be settled.
    - Are all of Contoso's invoices paid?
    - How late is Contoso's invoice?
    - Get me the link where Contoso can pay.
    - Payment link for Contoso's open invoice
    - Send me the invoice PDF for Contoso.
    - Contoso invoice pdf
    - PDF of Contoso's latest invoice, please.
    - Can I have a copy of Contoso's most recent invoice?
    - Contoso needs a copy of their bill.
    - Contoso lost the last invoice and is asking for the file.
    - Get me the download link for Contoso's invoice.
    - How do I download the latest invoice for Contoso?
    - Contoso's accountant needs the invoice itself for their records.
    - Contoso wants a version of the invoice that they can print.
    - Find the document for Contoso's October invoice.
    - Grab Contoso's current invoice so I can attach it.
    - Link to Contoso's newest invoice?
    - I need Contoso's last bill to forward to their accounts payable team.
    - Where is the pdf for CON-0042?
    - Can you fetch the receipt for Contoso's last invoice?
    - Pull up the invoice that we sent Contoso this month.
    - paid yet?
    - And did they pay?
    - Ok, has it actually been paid?
    - Thanks. Have they paid that invoice?
    - Got it, is that one settled?
    - Have we been paid for it?
    - Did we collect that one?
    - Has the money arrived?
    - Did it get paid in the end?
    - Makes sense. Is it still unpaid?
    - Is anything left to pay on it?
    - Did the payment for it come through?
    - Great, and is that bill covered or still due?
    - How much is still unpaid on Contoso's account?
    - I need to know what Contoso has left to pay before I reply.
    - What is the unpaid total for Contoso?
    - Contoso balance due?
    - Is there money owing from Contoso?
    - Is Contoso's account clear?
    - Is Contoso current on their invoices?
    - Contoso asks how much they need to pay to be caught up.
    - Does Contoso have a bill that they haven't paid?
    - What's still open for Contoso, invoice wise?
    - Are we square with Contoso?
    - Is Contoso overdue?
    - Dig up a printable version of Contoso's invoice.
    - Can you get me the last bill that we sent to Contoso?
    - Contoso's bookkeeper wants this month's invoice as a file.
    - Contoso never got the invoice email and wants the document.
    - "I need something that I can attach: Contoso's latest invoice."
    - Where do I find a downloadable invoice for Contoso?
    - latest invoice link for Contoso pls
    - Contoso is asking for their invoice for an expense claim.
    - Contoso says "can we have the invoice for our books?"
    - A duplicate copy of Contoso's last invoice, please.
    - Has the October invoice been paid yet?
    - Is this invoice still open?
    - How much does Contoso owe us?
    - What is their outstanding balance?
    - Does Contoso have any unpaid invoices?
    - Is anything overdue on their account?
    - How late is their invoice?
    - Get me the PDF of their latest invoice
    - Can you send me a copy of their invoice?
    - I need the payment link for their open invoice
    - Where can they download or pay the invoice?
    - How much does Contoso owe?
    - Is anything past due for Contoso?
    - Does Contoso have something past due?
    - Contoso inv pdf please
    - Is there a url to download Contoso's bill?
    - Contoso reckons that they have settled up. Has it arrived?
    - Is the money in?
    - Was that one settled in the end?
  declines:
    - Mark Contoso's invoice as paid.
    - Write off what Contoso owes.
    - Waive Contoso's outstanding balance.
    - Send Contoso a reminder to pay.
    - Chase Contoso for the overdue invoice.
    - Email the invoice to Contoso.
    - Resend Contoso's latest invoice.
    - Send Contoso their November invoice.
    - Extend the due date on Contoso's invoice.
    - Put a PO number on Contoso's invoice.
    - Pay Contoso's invoice.
    - Do we owe Contoso a reply?
    - Does Contoso still owe us the signed contract?
    - Do we owe Contoso any documents after the demo?
    - Any outstanding action items for Contoso?
    - Does Contoso have open tickets?
    - Are there open bugs for Contoso?
    - Send me the pdf of Contoso's contract.
    - I need a copy of Contoso's security questionnaire.
    - Where can I download the slides from Contoso's training?
    - Is Contoso's project overdue?
    - Has Contoso settled on a launch date?
    - What are our payment terms?
    - Can customers pay by bank transfer?
    - What do we owe Contoso from the kickoff call?
    - Does Contoso owe us feedback on the beta?
    - Is Contoso's support request still open?
    - Get me a copy of Contoso's onboarding deck.
    - Where is the pdf of the user guide?
    - Can I download Contoso's audit log?
    - Has Contoso paid attention to the migration notice?
    - Is Contoso's security review outstanding?
    - Forgive Contoso's last invoice.
    - Why did Contoso's bill go up?
    - Why did Contoso's invoice change?
    - Why is Contoso's invoice higher this month?
    - What changed in Contoso's bill?
    - Compare the October and November invoices
    - How come Contoso's total is bigger than it normally is?
    - Why the sudden spike in what Contoso pays?
    - Explain Contoso's bill increase.
    - Break down the difference between their last two invoices

scope:
  tools: [customers.find, stripe.invoices.summaries, stripe.subscriptions.list, intercom.contacts.addNote]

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
  paused: Not charged while paused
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

  - id: subscriptions
    about: Find whether an invoice that was never tried is held by a pause.
    when: steps.invoices.invoices[?status == 'uncollectible' && !(attempt_count > `0`)]
    tool: stripe.subscriptions.list
    args: { customer: steps.who.stripe.id, ifAllowed: "`true`" }

  - id: answer
    about: Say how the invoice that was asked about stands, or else the whole account.
    script: answer.js
    args:
      {
        who: steps.who,
        invoices: steps.invoices,
        subscriptions: steps.subscriptions.subscriptions,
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
