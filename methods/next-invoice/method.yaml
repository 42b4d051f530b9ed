# yaml-language-server: $schema=../../schema/method.schema.json
id: next-invoice
title: Preview the next invoice
description: >-
  Says how much a customer's next invoice will be and when, what changes on it, and what more or fewer seats would
  cost, from Stripe's own preview. It never changes a subscription.

routing:
  examples:
    - How much will their next invoice be?
    - When is Contoso's next invoice due?
    - What is Contoso's next bill going to be?
    - What will Contoso pay next month?
    - When do we bill Contoso next?
    - When is Contoso's next payment?
    - Next billing date for Contoso
    - Contoso next charge, how much and when
    - What's the upcoming invoice for Contoso?
    - Show me the upcoming charge for Contoso.
    - Preview Contoso's next invoice.
    - Estimate Contoso's next bill.
    - What can Contoso expect on the coming invoice?
    - Contoso is budgeting and needs the amount of the next bill.
    - On what date will Contoso's card be charged again?
    - When does the money next leave Contoso's account?
    - What are we going to charge Contoso at the next renewal?
    - How much will Contoso's renewal come to?
    - Contoso asks what they'll be billed in the following period.
    - What is Contoso due to pay next cycle?
    - Will Contoso's next invoice be higher?
    - Why is Contoso's invoice going up next month?
    - What changes on Contoso's next bill?
    - Forecast for Contoso's next payment, please.
    - What's coming up for Contoso, billing wise?
    - And the next one?
    - What about next month?
    - What will the following invoice be?
    - How much next time?
    - When will they be billed again?
    - Will it be the same amount going forward?
    - What about the one after that?
    - What's their upcoming bill?
    - And what do they pay from now on?
    - What will the next one look like?
    - When is the next bill, and for how much?
    - How much would it cost Contoso to add 10 seats?
    - Contoso wants to add 10 users, what's the price?
    - Quote 10 extra seats for Contoso.
    - Price for 10 additional licenses for Contoso?
    - What would Contoso pay with another 10 seats?
    - If Contoso adds 10 seats today, what is the prorated amount?
    - Contoso is hiring 10 people, what would that do to their bill?
    - Contoso is considering 10 more licences and would like a number.
    - Cost of 10 new seats for Contoso
    - Contoso +10 seats, how much?
    - What if Contoso went up by 10 seats partway through the month?
    - Calculate the proration for adding 10 seats to Contoso's plan.
    - How much more per month for 10 further users at Contoso?
    - Contoso plans to expand by 10 seats. What would they be charged?
    - Before Contoso commits to 10 extra seats, they need an estimate.
    - What would Contoso save with 3 fewer seats?
    - What would the bill be if Contoso removed 3 seats?
    - How much would Contoso pay for 25 seats in total?
    - Which day is Contoso's next payment taken?
    - What date does the next charge come out for Contoso?
    - Contoso wants to know when they pay next.
    - When's Contoso's next payment, and what amount?
    - What's next on Contoso's billing?
    - How big is Contoso's forthcoming bill?
    - What is scheduled to be billed to Contoso?
    - What should Contoso budget for next month?
    - Contoso would like a heads-up on the coming charge.
    - What's Contoso looking at for the next billing period?
    - How much are we about to invoice Contoso?
    - Expected amount for Contoso's next cycle
    - Contoso's future invoice, what will be on it?
    - When does Contoso get charged next, and how much will it be?
    - k, and the next bill?
    - upcoming?
    - next one?
    - Got it. What about the upcoming one?
    - Thanks, I need the following month's amount too.
    - That helps. What do they pay next cycle?
    - Makes sense. What should I tell them to expect next month?
    - Great, and how much is the next invoice?
    - Will next month be that high as well?
    - So what will they be charged on the next one?
    - Cool, when is the next one and how much?
    - Contoso is growing by 10 seats and asks for the cost first.
    - Contoso is thinking about 10 more users. What would the figure be?
    - What's the damage if Contoso takes 10 more seats?
    - Contoso needs 10 more logins, how much extra is that?
    - If 10 people join Contoso's plan mid cycle, what do they pay?
    - Can you price up 10 additional seats for Contoso? Don't change anything.
    - How would 10 more seats affect Contoso's invoice?
    - Contoso asked what an extra 10 seats would come to.
    - 10 more seats for Contoso = ?
    - What would we charge Contoso for increasing by 10 seats?
    - Ballpark for Contoso adding 10 team members?
    - What would 10 extra seats cost them?
    - What is their next bill going to be?
    - When is their next invoice?
    - When will they be charged next?
    - What will they pay next month?
    - Preview their upcoming invoice
    - What will be different on their next invoice?
    - Why is their next bill going to be higher?
    - Is their invoice going up or down next month?
    - How much will their renewal cost?
    - How much would it be if they added 10 users?
    - What would they pay with 20 seats?
    - How much would they save with 2 fewer seats?
    - What would Contoso be charged in the coming period?
    - When are we billing Contoso again?
    - Contoso is raising a PO, and needs the figure for their upcoming invoice.
    - What is the date and amount of Contoso's renewal?
    - Can I get a price for 5 more licences on their current plan?
    - What would it run Contoso to bring on 4 more teammates?
    - How much is the next one gonna be?
    - Do you have a number for the upcoming bill?
  declines:
    - Add 10 seats to Contoso.
    - Please add 10 more seats to their plan and charge the card.
    - Give Contoso 10 extra licences now.
    - Put 10 more users on Contoso's subscription.
    - Remove 3 seats from Contoso.
    - Bump Contoso up to 25 seats.
    - Set Contoso's seats to 25.
    - Contoso confirmed the 10 seats, so go ahead and make the change.
    - Invoice Contoso for 10 additional seats.
    - Move Contoso's billing date to the 15th.
    - Skip Contoso's next invoice.
    - Bill Contoso now.
    - When is the next release?
    - What is on the product roadmap for Contoso?
    - When is Contoso's next training session?
    - What are the next steps in Contoso's onboarding?
    - Which upcoming features would Contoso like?
    - When is the next maintenance window?
    - How many seats is Contoso actually using?
    - Who has the 10 seats at Contoso?
    - How many seats are left at the webinar?
    - What will our revenue be next month?
    - What would Contoso pay on the enterprise plan?
    - When is Contoso's next check-in?
    - What is coming in the next version?
    - When does Contoso's next pilot start?
    - What is Contoso planning next quarter?
    - Who is presenting to Contoso next week?
    - When is the upcoming webinar?
    - Increase Contoso by 10 seats and invoice it.
    - Take 2 seats off Contoso's plan.
    - Contoso wants 10 seats added, please do it.
    - Delay Contoso's next payment by a week.
    - When's the next retry for Contoso?
    - When is the next payment attempt for Contoso?
    - Is a retry scheduled for Contoso?
    - Why is Contoso's bill so high?
    - I have a call with Contoso in an hour, what should I know?
    - Background on Contoso ahead of the renewal call?
    - What should I know about Contoso?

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
        "{} further",
        "{} new",
        "extra {}",
        "additional {}",
        "further {}",
        "plus {}",
        "hiring {}",
        "hires {}",
        "grow by {}",
        "grows by {}",
        "growing by {}",
        "expand by {}",
        "expanding by {}",
        "increase by {}",
        "increasing by {}",
        "up by {}",
      ]
    question: How many seats would they add?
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
