# yaml-language-server: $schema=../../schema/method.schema.json
id: account-brief
title: Account brief
description: Sums up a customer's plan, spend and recent conversations before a call or meeting.

routing:
  examples:
    - Brief me on Contoso before my call.
    - I have a call with Contoso in an hour, what should I know?
    - Give me an account brief for Contoso.
    - Brief me on this account before my call
    - Account summary for Contoso, please.
    - Prep me for my meeting with Contoso.
    - What plan is Contoso on?
    - How much has Contoso spent with us?
    - Catch me up on the Contoso account.
    - Give me an overview of this customer.
    - What are Contoso's plan, spend and recent conversations?
    - Background on Contoso ahead of the renewal call?
    - When does Contoso's subscription renew?
    - Tell me about the Contoso account.
    - What do we know about Contoso?
    - Quick brief on Contoso
    - Contoso summary
    - Summarise Contoso for me.
    - Can I get a snapshot of Contoso?
    - What's the lowdown on Contoso?
    - Get me up to speed on Contoso.
    - Fill me in on Contoso.
    - Contoso in a nutshell
    - Give me the basics on Contoso.
    - Key facts about Contoso, please.
    - What's the story with Contoso?
    - What's the deal with Contoso as a customer?
    - Who are Contoso, and what have they got with us?
    - I need some context on Contoso.
    - I know nothing about Contoso and I'm speaking to them tomorrow.
    - I'm jumping on a call with Contoso in ten minutes.
    - I have just taken over Contoso, where do things stand?
    - I've never dealt with Contoso before. Anything I should be aware of?
    - We have a QBR with Contoso on Friday, can you prepare me?
    - About to talk to Contoso, give me the highlights.
    - Pull together a one-pager on Contoso.
    - Put together a profile of Contoso.
    - Give me the big picture for Contoso.
    - A cheat sheet on Contoso would help.
    - What's our history with Contoso?
    - How is the Contoso account doing overall?
    - What is the state of Contoso's account?
    - Contoso account details
    - Everything we have on Contoso, briefly.
    - Short version of Contoso's account?
    - General info on Contoso
    - Which subscription does Contoso have?
    - tldr on Contoso
    - Rundown of Contoso, please.
    - Quick recap of Contoso?
    - Contoso overview
    - gimme the gist of Contoso
    - What should I know about Contoso?
    - What do I need to know before I reply to Contoso?
    - I have zero context on Contoso and they are next in my queue.
    - I'm covering for a colleague and Contoso is new to me.
    - Call with Contoso at three, help me prepare.
    - I'm seeing Contoso this morning and haven't done my homework.
    - Bring me up to date on Contoso.
    - Could you sum up where we are with Contoso?
    - Paint me a picture of Contoso as a customer.
    - A few lines on Contoso for my manager, please.
    - Contoso at a glance
    - High level view of Contoso
    - Who is Contoso again? Plan, spend, anything recent.
    - I'd like a short briefing on Contoso ahead of our check-in.
    - Walk me through the Contoso account.
    - What kind of customer is Contoso?
    - Intro to Contoso for a handover
    - Which plan does Contoso have?
    - Which tier is Contoso on at the moment?
    - Can I have the tldr for Contoso?
    - tl;dr of the Contoso account
    - Give me a rundown on Contoso's account.
    - Recap Contoso for me before we talk.
    - How do things stand with Acme overall?
    - In general, where does this account stand on plan and billing?
    - Snapshot of the Contoso acct, please.
    - Give me the lay of the land at Contoso.
    - I'm ringing Contoso later, what's the picture?
    - Contoso acct overview
  declines:
    - Schedule a call with Contoso.
    - Book a meeting with Contoso next week.
    - Upgrade Contoso to the annual plan.
    - Change their plan.
    - Cancel Contoso's subscription.
    - Delete the Contoso account.
    - Pause Contoso's subscription for a month.
    - Switch Contoso over to yearly billing.
    - Contoso should be moved to the smaller plan, please take care of it.
    - Contoso is leaving, so end their plan today.
    - Extend Contoso's trial by two weeks.
    - Contoso's subscription has to be cancelled.
    - Summarise the call recording.
    - Summarise yesterday's standup.
    - Write a design brief for the new page.
    - Which customers spent the most this year?
    - How much have we spent on ads?
    - Who owns the Contoso account?
    - Who is the account manager for Contoso?
    - Which of us is responsible for Contoso?
    - Who handles Contoso?
    - Who on our team takes care of Contoso?
    - Who is Contoso's CSM?
    - Contoso account owner
    - Whose customer is Contoso?
    - Who is assigned to Contoso?
    - Contoso asks who their rep is.
    - Who should I loop in about Contoso?
    - Remind me who manages Contoso.
    - I need the name of the person in charge of Contoso here.
    - Who is our point of contact for Contoso?
    - Who is Contoso's billing contact?
    - Who is the CEO of Contoso?
    - Will Contoso renew, do you think?
    - Is Contoso at risk of churning?
    - Is Contoso happy with us?
    - Would Contoso be a good case study?
    - Can we upsell Contoso?
    - What is Contoso's contract end date?
    - Has Contoso signed the DPA?
    - What time zone is Contoso in?
    - Which features does Contoso use most?
    - How many employees does Contoso have?
    - When is my next meeting with Contoso?
    - Does Contoso have SSO switched on?
    - What's the weather like today?
    - Where is the holiday calendar?
    - How do I reset a customer's password?
    - Do we have a SOC 2 report?
    - Who looks after Contoso?
    - Who is the owner for Contoso?
    - Who has the Contoso account these days?
    - Who's the AM on Contoso?
    - Which teammate runs the relationship with Contoso?
    - Who do I hand Contoso over to?
    - Contoso would like to talk to their account manager. Who is that?
    - Is Contoso one of Robin's accounts?
    - acct manager for Contoso
    - Tell me who owns Contoso internally.
    - Who is Contoso's main person on our side?
    - How likely is Contoso to leave this year?
    - What does Contoso think of the new design?
    - What industry is Contoso in?
    - Where is Contoso's office?
    - What did Contoso say in the survey?
    - Write a welcome poem for Contoso.
    - Is Contoso coming to the conference?
    - Who are Contoso's competitors?
    - Get Contoso onto the premium tier from today.
    - Contoso asked to be downgraded, can you do that?
    - Close Contoso's account at the end of the month.
    - Make Contoso's plan annual.
    - Contoso needs moving to monthly billing.
    - Apply a 10% discount to Contoso.
    - Reactivate Contoso.
    - Turn off auto renew for Contoso.

scope:
  tools:
    - customers.find
    - intercom.conversations.list
    - intercom.contacts.addNote
    - stripe.invoices.list
    - stripe.charges.list
    - stripe.subscriptions.list

inputs:
  customer:
    description: The customer, by name, e-mail address, invoice number, or an Intercom or Stripe id or link.
    type: candidates
    from: [name, email, id, link, code]
    required: true
    question: Which customer is this about? A name, an e-mail address, an invoice number or a link will do.

figures:
  spend: Paid in the last 12 months
  refunded: Refunded
  latest: Latest invoice
  outstanding: Outstanding
  credit: Account credit
  debt: Owed on the balance

findings:
  overdue: { name: Overdue, type: amount }
  overdue_since: { name: Overdue since, type: date }
  renews: { name: Renews on, type: date }
hide: [findings]

steps:
  - id: who
    about: Find the customer in Intercom and Stripe, or ask who is meant.
    tool: customers.find
    args: { candidates: inputs.customer }
    confirms: customer

  - id: conversations
    about: List the contact's recent conversations.
    when: steps.who.contact
    tool: intercom.conversations.list
    args: { contactId: steps.who.contact.id }

  - id: invoices
    about: List their invoices, for what they paid and owe.
    tool: stripe.invoices.list
    when: steps.who.stripe
    args: { customer: steps.who.stripe.id, limit: "`100`" }

  - id: charges
    about: List their payments, for refunds and disputes.
    tool: stripe.charges.list
    when: steps.who.stripe
    args: { customer: steps.who.stripe.id, limit: "`100`" }

  - id: subscriptions
    about: List their subscriptions, for the plan and its renewal.
    tool: stripe.subscriptions.list
    when: steps.who.stripe
    args: { customer: steps.who.stripe.id, limit: "`100`" }

  - id: brief
    about: Sum it all up.
    script: brief.js
    args:
      who: steps.who
      conversations: steps.conversations
      invoices: steps.invoices
      charges: steps.charges
      subscriptions: steps.subscriptions.subscriptions
      timeZone: task.timeZone

  - id: note
    about: Leave the brief as an internal note on the contact.
    when: steps.who.contact
    tool: intercom.contacts.addNote
    args: { contactId: steps.who.contact.id, report: steps.brief }

report: steps.brief
