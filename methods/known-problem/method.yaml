# yaml-language-server: $schema=../../schema/method.schema.json
id: known-problem
title: Who else has reported this
description: >-
  Searches Intercom for other customers who have reported the same problem, with links to their conversations. It
  never files, fixes or diagnoses a bug.

routing:
  examples:
    - Is this a known issue?
    - Is the login timeout a known bug?
    - Is the slow dashboard a known problem?
    - Has anyone else reported missing notifications?
    - Who else has reported this?
    - Are other customers seeing the sync error?
    - Is anyone else having trouble with uploads?
    - Have we seen this error before?
    - Any other reports of duplicate e-mails?
    - How many customers have complained about the mobile app crashing?
  declines:
    - File a bug for this
    - Open a ticket with engineering
    - Fix the login error
    - When will this bug be fixed?
    - Why is the dashboard slow?
    - Tell everyone who reported it that it is fixed
    - Close the duplicate conversations
    - Who else has a failed payment?

scope:
  tools: [customers.find, intercom.conversations.list, intercom.conversations.search, intercom.contacts.addNote]

inputs:
  problem:
    description: The problem, in a few key words.
    type: text
    phrases:
      - is {} a known
      - are {} a known
      - known issue with {}
      - known issues with {}
      - known bug with {}
      - known problem with {}
      - trouble with {}
      - problems with {}
      - issues with {}
      - reports of {}
      - reports about {}
      - complained about {}
      - complaining about {}
      - seen {} before
      - else reported {}
      - else reporting {}
      - has reported {}
      - else seeing {}
      - else getting {}
      - else having {}
      - customers reported {}
      - customers seeing {}
      - customers getting {}
    question: What is the problem? A few key words will do, such as a feature and its error.
  customer:
    description: The customer who is reporting it, if the request names one.
    type: candidates
    from: [name, email, id, link]

findings:
  reported_by_others: { name: Reported by others, type: yesNo }
  reporters: { name: Customers who reported it, type: amount }
hide: [findings]

steps:
  - id: request
    about: Tell the words for the problem from those that may name a customer.
    script: request.js
    args: { problem: inputs.problem, candidates: inputs.customer }

  - id: found
    about: Find the customer who is reporting it, if one is named.
    when: steps.request.candidates
    tool: customers.find
    args: { candidates: steps.request.candidates }

  - id: theirs
    about: If the request does not say what the problem is, see what that customer last wrote in about.
    when: "!(steps.request.problem) && length(steps.found.matches || `[]`) == `1` && steps.found.matches[0].contact"
    tool: intercom.conversations.list
    args: { contactId: "steps.found.matches[0].contact.id" }

  - id: topic
    about: Settle on what to search for, or ask.
    script: topic.js
    args:
      problem: steps.request.problem
      matches: steps.found.matches
      conversations: steps.theirs.conversations
      candidates: inputs.customer
    confirms: problem

  - id: search
    about: Search the conversations of the last 90 days.
    tool: intercom.conversations.search
    args: { about: steps.topic.value, since: steps.topic.since }

  - id: answer
    about: List the other customers who wrote about it.
    script: answer.js
    args: { topic: steps.topic, search: steps.search, timeZone: task.timeZone }

  - id: note
    about: Leave the answer as an internal note on the contact.
    when: steps.topic.who.contact
    tool: intercom.contacts.addNote
    args: { contactId: steps.topic.who.contact.id, report: steps.answer }

report: steps.answer
