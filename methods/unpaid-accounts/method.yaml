# yaml-language-server: $schema=../../schema/method.schema.json
id: unpaid-accounts
title: Failed and overdue, across accounts
description: >-
  Lists the customers, across all accounts, who have a failed payment in a period or an overdue invoice. It never
  retries a payment or contacts anybody.

routing:
  examples:
    - List all customers with failed payments.
    - Who has an overdue invoice?
    - Who had a payment fail this week?
    - Which customers had their card declined this week?
    - Which accounts failed to pay this month?
    - Failed payments this week
    - Any failed charges today?
    - All declined cards in the last 7 days
    - Show me every payment that bounced since Friday.
    - Whose payments were rejected yesterday?
    - Did anyone's payment fail this week?
    - Who couldn't we charge this week?
    - Which renewals didn't go through in October?
    - Give me a list of everybody with a declined payment.
    - Pull a report of this week's payment failures.
    - How many customers had a failed charge this week, and who?
    - I'm working through dunning, which cards have failed lately?
    - Who do I need to contact about unsuccessful charges?
    - Names of the people whose billing failed last week
    - Have there been any card declines across our customers?
    - Roundup of bounced payments for the week, please.
    - Which companies did we fail to collect from?
    - Who is overdue?
    - Who is past due right now?
    - Who owes us money?
    - Who hasn't paid?
    - Who is behind on payments?
    - Who's late paying?
    - Which accounts are delinquent?
    - Which invoices are past their due date?
    - List the overdue accounts with amounts.
    - All unpaid invoices
    - Overdue list
    - Is anyone in arrears?
    - Are there any customers who missed their due date?
    - Show everyone with an outstanding balance.
    - What is overdue across all customers?
    - Give me the late payers and what each of them owes.
    - Who should I be chasing for payment?
    - I'm doing collections today. Who still has to pay?
    - Do any clients have bills that are past the deadline?
    - Aged receivables, please.
    - How much are we owed in total, and by whom?
    - Which customers have not settled their invoices on time?
    - Anybody sitting on an unpaid bill?
    - Whose card bounced this week?
    - Whose cards were declined since Monday?
    - card declines so far this week
    - failed payments, all customers
    - This week's bounced charges
    - Give me everyone whose charge didn't go through this week.
    - For my outreach today I need all the accounts with a failed payment.
    - Which payments were unsuccessful over the past few days?
    - Anyone get declined this week?
    - Who bounced?
    - List whoever we couldn't collect from this week.
    - Have any payments failed since the start of the week?
    - Can I get the names of customers with rejected cards?
    - Were there any payment failures recently? Who?
    - What failed in billing this week?
    - Is there anybody whose invoice should already have been paid?
    - Does anyone have an invoice that is late?
    - Does anybody owe us past the due date?
    - Which of our customers are behind?
    - Who has unpaid invoices?
    - Who all is late, and by how much?
    - List every account that is past due.
    - past due accounts
    - Customers with overdue balances, please.
    - Which bills haven't been paid on time?
    - I need a rundown of everyone who owes us for the finance meeting.
    - Are there invoices out there that nobody has paid?
    - Which accounts need a payment reminder?
    - Show me our debtors.
    - Do we have anyone with an unpaid invoice?
    - Anybody with a bill that is still not paid?
    - Is anyone at all late with an invoice?
    - Which customers should have paid and haven't?
    - Which customers had a failed payment yesterday?
    - Who has a failed payment this month?
    - List all failed payments in the last 14 days
    - Any payments declined today?
    - Whose cards were declined last week?
    - How many payments failed in October?
    - Which accounts are past due?
    - Show me everyone with an overdue invoice
    - Who is behind on their payments?
    - Which customers owe us money?
  declines:
    - Email everyone who is overdue.
    - Retry all failed payments.
    - Suspend all overdue accounts.
    - Send reminders to the late payers.
    - Which customers cancelled this week?
    - Who signed up this week?
    - Which customers are on the annual plan?
    - Whose trial ends this week?
    - Which customers got a refund this month?
    - Which tickets are overdue?
    - Who is on call this week?
    - Which deploys failed this week?
    - List all failed logins today.
    - Who are our biggest customers?
    - Whose cards expire soon?
    - What do we do about accounts that are overdue?
    - How long can an account stay unpaid before we block it?
    - Who is late for the meeting?
    - Whose tasks are overdue?
    - Which customers failed onboarding?
    - Who wrote in this week?
    - Which emails bounced this week?
    - Which customers might churn?
    - Who has paid?
    - Who has paid this month?
    - Who paid this week?
    - Which customers have paid on time?

scope:
  tools: [stripe.charges.search, stripe.invoices.summaries]

inputs:
  period:
    description: One of today, yesterday, this week and last week.
    type: text
    phrases: [today, yesterday, this week, last week]
  days:
    description: A number of days up to now.
    type: number
    phrases: ["last {} days", "past {} days"]
  month:
    description: A whole month.
    type: month
  failed:
    description: Any text, if the request asks about failed payments. With neither this nor overdue, both are listed.
    type: text
    phrases: [failed, fail, failing, failures, declined, declines, bounced]
  overdue:
    description: Any text, if the request asks about overdue or unpaid invoices.
    type: text
    phrases: [overdue, past due, late, unpaid, behind, owe, owes, hasn't paid, haven't paid, not paid]

figures:
  failed: Failed
  overdue: Overdue

findings:
  customers: { name: Customers, type: amount }
hide: [findings]

steps:
  - id: period
    about: Work out the first and last day that are meant.
    script: period.js
    args: { asked: inputs, timeZone: task.timeZone }

  - id: charges
    about: Find the payments that failed in that time.
    when: steps.period.wantsFailed
    tool: stripe.charges.search
    args: { status: "'failed'", since: steps.period.since, until: steps.period.until }

  - id: invoices
    about: List every open invoice.
    tool: stripe.invoices.summaries
    args: { status: "'open'" }

  - id: answer
    about: List each customer, with what failed and what is overdue.
    script: answer.js
    args: { period: steps.period, charges: steps.charges, invoices: steps.invoices, timeZone: task.timeZone }

report: steps.answer
