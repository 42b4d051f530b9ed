# yaml-language-server: $schema=../../schema/method.schema.json
id: unpaid-accounts
title: Failed and overdue, across accounts
description: >-
  Lists the customers, across all accounts, who have a failed payment in a period or an overdue invoice. It never
  retries a payment or contacts anybody.

routing:
  examples:
    - Which customers had a failed payment yesterday?
    - Who has a failed payment this month?
    - List all failed payments in the last 14 days
    - Any payments declined today?
    - Whose cards were declined last week?
    - How many payments failed in October?
    - Who is overdue?
    - Which accounts are past due?
    - Show me everyone with an overdue invoice
    - Who is behind on their payments?
    - Who hasn't paid?
    - Which customers owe us money?
  declines:
    - Retry all the failed payments
    - Send reminders to everyone who is overdue
    - Suspend the overdue accounts
    - Why did Acme's payment fail?
    - Is Acme overdue?
    - Which customers spent the most?
    - Who cancelled this month?
    - Which builds failed this week?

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
