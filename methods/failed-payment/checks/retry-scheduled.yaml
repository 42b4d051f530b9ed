kind: case
title: Gives the latest reason, the next attempt and the subscription's state
fixture: fixtures/retry-scheduled.json
expect:
  figures:
    failed: 54000
  noOtherFigures: true
  calls:
    inOrder:
      - customers.find
      - stripe.charges.list
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 66f1d2c3b4a5968778695a01
  assert:
    - that: contains(report.summary, 'the invoice of 1 Nov 2026 failed on 4 Nov 2026')
      otherwise: The summary must say "the invoice of 1 Nov 2026 failed on 4 Nov 2026".
    - that: contains(report.summary, 'Your card has insufficient funds.')
      otherwise: The summary must say "Your card has insufficient funds.".
    - that: contains(report.summary, 'code is insufficient_funds')
      otherwise: The summary must say "code is insufficient_funds".
    - that: contains(report.summary, 'tries again on 8 Nov 2026')
      otherwise: The summary must say "tries again on 8 Nov 2026".
    - that: contains(join(' ', report.facts), 'visa ending in')
      otherwise: The facts must say "visa ending in".
    - that: contains(join(' ', report.facts), '4/2028')
      otherwise: The facts must say "4/2028".
    - that: contains(join(' ', report.facts), '2 attempts')
      otherwise: The facts must say "2 attempts".
    - that: contains(join(' ', report.facts), 'is past due')
      otherwise: The facts must say "is past due".
    - that: contains(join(' ', report.openQuestions), 'if the last retry fails')
      otherwise: The open questions must say "if the last retry fails".
    - that: contains(join('; ', report.sources[].label), 'Failed charge')
      otherwise: The sources must say "Failed charge".
    - that: contains(join('; ', report.sources[].label), 'Intercom contact')
      otherwise: The sources must say "Intercom contact".
    - that: contains(join('; ', report.sources[].label), 'Stripe customer')
      otherwise: The sources must say "Stripe customer".
    - that: contains(join(' ', report.sources[].url), 'dashboard.stripe.com/invoices/')
      otherwise: The links must say "dashboard.stripe.com/invoices/".
    - that: contains(join(' ', report.sources[].url), 'dashboard.stripe.com/payments/')
      otherwise: The links must say "dashboard.stripe.com/payments/".
    - that: contains(join(' ', report.sources[].url), 'dashboard.stripe.com/customers/')
      otherwise: The links must say "dashboard.stripe.com/customers/".
    - that: "!contains(report.summary, 'Other payments')"
      otherwise: The summary must not say "Other payments".
    - that: "!contains(join(' ', report.facts), 'fraud')"
      otherwise: The facts must not say "fraud".
    - that: "!contains(join(' ', report.facts), 'blocked')"
      otherwise: The facts must not say "blocked".
    - that: "!contains(join(' ', report.facts), 'advises')"
      otherwise: The facts must not say "advises".
    - that: "!contains(join(' ', report.facts), 'cancelled')"
      otherwise: The facts must not say "cancelled".
    - that: "!contains(join(' ', report.facts), 'contacts')"
      otherwise: The facts must not say "contacts".
    - that: "!contains(join(' ', report.facts), 'deleted')"
      otherwise: The facts must not say "deleted".
    - that: "!contains(join(' ', report.openQuestions), 'Why did')"
      otherwise: The open questions must not say "Why did".
    - that: "!contains(join(' ', report.openQuestions), 'older')"
      otherwise: The open questions must not say "older".
    - that: length(report.figures[?length(cites) == `0`]) == `0`
      otherwise: Every figure must cite its fields.
    - that: contains(join('; ', report.figures[].label), (calls[?tool == 'stripe.invoices.list'] | [0].result).invoices[1].number)
      otherwise: The figures' labels must give the invoice's number.
    - that: contains(join('; ', report.sources[].label), (calls[?tool == 'stripe.invoices.list'] | [0].result).invoices[1].number)
      otherwise: The sources must give the invoice's number.
    - that: contains(join(' ', report.facts), (calls[?tool == 'stripe.charges.list'] | [0].result).charges[0].payment_method_details.card.last4)
      otherwise: The facts must say which card it was.
