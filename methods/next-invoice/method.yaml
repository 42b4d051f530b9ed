# yaml-language-server: $schema=../../schema/method.schema.json
id: next-invoice
title: Preview the next invoice
description: >-
  Says how much a customer's next invoice will be and when, what changes on it, and what more or fewer seats would
  cost, from Stripe's own preview. It never changes a subscription.

routing:
  examples:
    - How much will Acme's next invoice be?
    - What is their next bill going to be?
    - When is their next invoice?
    - When will they be charged next?
    - What will they pay next month?
    - Preview their upcoming invoice
    - What will be different on their next invoice?
    - Why is their next bill going to be higher?
    - Is their invoice going up or down next month?
    - How much will their renewal cost?
    - What would 3 more seats cost Acme?
    - How much would it be if they added 10 users?
    - What would they pay with 20 seats?
    - How much would they save with 2 fewer seats?
  declines:
    - Add three seats to their subscription
    - Remove two seats
    - Upgrade them to the annual plan
    - Apply a coupon to their next invoice
    - Skip their next invoice
    - Move their billing date
    - Why did their last invoice go up?
    - What changed on their invoice?
    - What changed between their September and October invoices?
    - Why did we bill them more in October?
    - When is the next retry?
    - What would the annual plan cost them?
    - What will our revenue be next month?

scope:
  tools:
    [
      customers.find,
      stripe.subscriptions.list,
      stripe.invoices.list,
      stripe.invoices.upcoming,
      intercom.contacts.addNote,
    ]

inputs:
  customer:
    description: The customer, by name, e-mail address, invoice number, or an Intercom or Stripe id or link.
    type: candidates
    from: [name, email, id, link, code]
    required: true
    question: Which customer is this about? A name, an e-mail address, an invoice number or a link will do.
  moreSeats:
    description: How many seats would be added, only if the request asks what that would cost.
    type: number
    phrases:
      [
        "{} more",
        "{} extra",
        "{} additional",
        "{} new seats",
        "another {}",
        "add {}",
        "adds {}",
        "added {}",
        "adding {}",
      ]
  fewerSeats:
    description: How many seats would be removed, only if the request asks what that would save.
    type: number
    phrases: ["{} fewer", "{} less", "remove {}", "removed {}", "removing {}", "drop {}", "dropped {}", "dropping {}"]
  seats:
    description: How many seats there would be in all, only if the request gives the new total.
    type: number
    phrases: ["to {} seats", "with {} seats", "at {} seats", "to {} users", "with {} users", "at {} users"]
  item:
    description: A subscription item's id, only where a teammate has chosen between several.
    type: text

figures:
  next: Next invoice
  recurring: Each period
  part_period: Rest of this period
  changed: Next invoice with the change

findings:
  date: { name: Next invoice on, type: date }
  direction: { name: Against the last one, type: choice, choices: [higher, lower, the same] }
  change: { name: Change, type: amount }
  subscription: { name: Subscription, type: id }
hide: [findings]

steps:
  - id: who
    about: Find the customer in Intercom and Stripe, or ask who is meant.
    tool: customers.find
    args: { candidates: inputs.customer }
    confirms: customer

  - id: subscriptions
    about: List their subscriptions.
    when: steps.who.stripe
    tool: stripe.subscriptions.list
    args: { customer: steps.who.stripe.id, limit: "`100`" }

  - id: plan
    about: Pick the subscriptions that will be billed again, and the seats to change. Ask if several kinds could be meant.
    script: plan.js
    args: { who: steps.who, subscriptions: steps.subscriptions.subscriptions, asked: inputs }
    confirms: item

  - id: previews
    about: Have Stripe preview the next invoice of each.
    tool: stripe.invoices.upcoming
    each: steps.plan.live
    args: { customer: steps.who.stripe.id, subscription: item.id }

  - id: earlier
    about: Read the last invoices of each, to compare with.
    when: "!(steps.plan.change)"
    tool: stripe.invoices.list
    each: steps.plan.live
    args: { customer: steps.who.stripe.id, subscription: item.id, limit: "`6`" }

  - id: changed
    about: Have Stripe preview the invoice with the other number of seats. Nothing is changed.
    when: steps.plan.change
    tool: stripe.invoices.upcoming
    args: { customer: steps.who.stripe.id, subscription: "steps.plan.live[0].id", change: steps.plan.change }

  - id: answer
    about: Say how much and when, and what makes the difference.
    script: answer.js
    args:
      who: steps.who
      plan: steps.plan
      previews: steps.previews
      earlier: "map(&invoices, steps.earlier || `[]`)"
      changed: steps.changed.invoice
      timeZone: task.timeZone

  - id: note
    about: Leave the answer as an internal note on the contact.
    when: steps.who.contact
    tool: intercom.contacts.addNote
    args: { contactId: steps.who.contact.id, report: steps.answer }

report: steps.answer
