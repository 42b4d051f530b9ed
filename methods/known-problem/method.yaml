# yaml-language-server: $schema=../../schema/method.schema.json
id: known-problem
title: Who else has reported this
description: >-
  Searches Intercom for other customers who have reported the same problem, with links to their conversations. It
  never files, fixes or diagnoses a bug.

routing:
  examples:
    - Who else has reported that the dashboard is blank?
    - Is the sync error a known bug?
    - Has anyone else seen slow search? Contoso is reporting it.
    - Is this a known issue?
    - Is the broken upload a known problem?
    - Has anybody else complained about missing notifications?
    - Any other reports of timeouts on the API?
    - Are other customers seeing the calendar crash?
    - Contoso reports that attachments won't open. Anyone else?
    - Contoso says the mobile app freezes. Is it only them?
    - Contoso has a problem with two-factor codes, are others affected?
    - Contoso is getting a 502 on the settings page. Have we seen that before?
    - Contoso ran into a webhook delay, has that come up before?
    - Is Contoso the only one with login errors?
    - Is the outage limited to Contoso or is it everyone?
    - How widespread is the problem with slow page loads?
    - How many customers have reported the export failing?
    - Are there similar tickets about emails not arriving?
    - Search Intercom for other conversations about the import hanging.
    - "Find other people with the same problem as Contoso: charts not loading."
    - Do we have more cases of password resets not working?
    - Have we had other complaints about wrong time zones?
    - Did somebody else write in about the editor losing changes?
    - Contoso mentioned duplicate notifications. Is that a one-off or a pattern?
    - Is the blank screen that Contoso describes an isolated case?
    - Does the printing glitch affect other accounts too?
    - Contoso hit a permissions error, does that ring a bell?
    - Contoso flagged broken images. Is that already known?
    - Known bug? Contoso can't save filters.
    - Anyone else getting an error at checkout?
    - Have we heard about missing data from anyone besides Contoso?
    - Contoso asks whether other users have trouble with the integration too.
    - Which other customers are experiencing lag in the inbox?
    - Contoso raised a ticket about SSO looping. Any related tickets?
    - Seen this elsewhere? The report builder crashes for Contoso.
    - Is it just Contoso who gets logged out, or is this wider?
    - Before I escalate Contoso's issue with failed uploads, are there earlier reports?
    - I wonder if Contoso is alone in seeing stale numbers.
    - Same issue from anyone else? Contoso has links that expire early.
    - "Is this new, or have others hit it: the widget not showing for Contoso"
    - Are we getting a lot of messages about downtime?
    - Has the sorting bug been reported by more than one customer?
    - Is the calendar sync stalling just for Contoso or for others as well?
    - Contoso is complaining about invites arriving late. Have we heard that from others?
    - Other tickets like this? Contoso says that search returns nothing.
    - Any other conversations mentioning slow dashboards?
    - Contoso wrote in about missing exports and asks "is it just us?"
    - Contoso is sure that they can't be the only ones with broken links.
    - I'm trying to tell whether the upload error is widespread or only Contoso.
    - "Has this been reported before: reports timing out. Contoso has it."
    - Contoso has trouble with the app crashing. Is this something we know about?
    - Is there a pattern of people reporting blank pages, or is Contoso the first?
    - Can you check if others have raised the problem that Contoso has with dropped calls?
    - Has the issue with emails going to spam come up with any other customer?
    - Contoso is seeing wrong totals in charts. More of these lately?
    - Do other accounts have the 404 that Contoso is getting?
    - Who besides Contoso has mentioned the freezing editor?
    - Is the failing login a known thing? It came from Contoso.
    - Are we aware of an issue with notifications? Contoso just reported one.
    - "Contoso: sync stuck. seen before?"
    - Am I right that Contoso isn't the first to report slow loading?
    - Could you see whether the error from Contoso matches any earlier tickets?
    - Is Contoso's problem with downloads happening to anyone else?
    - How common is the timeout that Contoso is hitting?
    - Is the login timeout a known bug?
    - Is the slow dashboard a known problem?
    - Has anyone else reported missing notifications?
    - Who else has reported this?
    - Are other customers seeing the sync error?
    - Is anyone else having trouble with uploads?
    - Have we seen this error before?
    - Any other reports of duplicate e-mails?
    - How many customers have complained about the mobile app crashing?
    - Other tickets about the report timing out? One came from Contoso.
    - More reports of this? Contoso has invites arriving twice.
    - Does a blank dashboard ring a bell?
    - Contoso is hitting a sync error now. Does that ring a bell?
    - "Ring any bells: slow uploads?"
  declines:
    - File a bug for Contoso about the blank dashboard.
    - Fix the sync error for Contoso.
    - Escalate Contoso's upload problem to engineering.
    - Tell Contoso that it is a known issue.
    - When will the export bug be fixed?
    - What is causing the timeouts?
    - How do I work around the sync error?
    - Is the site down?
    - Who else works at Contoso?
    - Who else is on the enterprise plan?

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
