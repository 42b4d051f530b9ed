kind: case
title: Gives the plan, a year's spend and the latest conversation
fixture: fixtures/healthy-account.json
expect:
  figures:
    spend: 102000
    latest: 54000
  noOtherFigures: true
  findings:
    renews: "2026-12-01"
    overdue: null
  calls:
    inOrder:
      - customers.find
      - stripe.invoices.list
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 66f1d2c3b4a5968778695a01
  assert:
    - that: contains(report.summary, 'is on 6 × Editor seat, and paid')
      otherwise: The summary must say "is on 6 × Editor seat, and paid".
    - that: contains(report.summary, 'in the last 12 months. Open')
      otherwise: The summary must say "in the last 12 months. Open".
    - that: contains(report.summary, '1 of the contact\'s 1 conversation.')
      otherwise: The summary must say "1 of the contact's 1 conversation.".
    - that: contains(join(' ', report.facts), '6 × Editor seat, billed every month. It renews on 1 Dec 2026.')
      otherwise: The facts must say "6 × Editor seat, billed every month. It renews on 1 Dec 2026.".
    - that: contains(join(' ', report.facts), '3 Nov 2026 (open)')
      otherwise: The facts must say "3 Nov 2026 (open)".
    - that: contains(join('; ', report.figures[].label), '2 invoices')
      otherwise: The figures' labels must say "2 invoices".
    - that: contains(join('; ', report.figures[].label), '1 Nov 2026, paid')
      otherwise: The figures' labels must say "1 Nov 2026, paid".
    - that: contains(join('; ', report.sources[].label), 'Conversation of 3 Nov 2026')
      otherwise: The sources must say "Conversation of 3 Nov 2026".
    - that: contains(join('; ', report.sources[].label), 'Intercom contact')
      otherwise: The sources must say "Intercom contact".
    - that: contains(join('; ', report.sources[].label), 'Stripe customer')
      otherwise: The sources must say "Stripe customer".
    - that: contains(join(' ', report.sources[].url), 'dashboard.stripe.com/invoices/')
      otherwise: The links must say "dashboard.stripe.com/invoices/".
    - that: contains(join(' ', report.sources[].url), 'dashboard.stripe.com/customers/')
      otherwise: The links must say "dashboard.stripe.com/customers/".
    - that: contains(join(' ', report.sources[].url), '/conversation/')
      otherwise: The links must say "/conversation/".
    - that: "!contains(report.summary, 'at least')"
      otherwise: The summary must not say "at least".
    - that: "!contains(report.summary, 'nothing')"
      otherwise: The summary must not say "nothing".
    - that: "!contains(join(' ', report.facts), 'Starter')"
      otherwise: The facts must not say "Starter".
    - that: "!contains(join(' ', report.facts), 'disputed')"
      otherwise: The facts must not say "disputed".
    - that: "!contains(join(' ', report.facts), 'contacts')"
      otherwise: The facts must not say "contacts".
    - that: "!contains(join(' ', report.facts), 'deleted')"
      otherwise: The facts must not say "deleted".
    - that: "!contains(join(' ', report.facts), 'applies')"
      otherwise: The facts must not say "applies".
    - that: length(report.figures[?length(cites) == `0`]) == `0`
      otherwise: Every figure must cite its fields.
    - that: contains(join('; ', report.sources[].label), (calls[?tool == 'stripe.invoices.list'] | [0].result).invoices[2].number)
      otherwise: The sources must give the invoice's number.
    - that: length(report.openQuestions) == `0` && length(report.figures[?amount == `0`]) == `0`
      otherwise: Nothing is left open, and no figure is empty.
    - that: contains(join(' ', report.facts), (calls[?tool == 'intercom.conversations.list'] | [0].result).conversations[0].subject)
      otherwise: The facts must quote the conversation's subject.
