kind: case
title: Gives the Intercom half for a customer that Stripe does not know
fixture: fixtures/not-in-stripe.json
expect:
  figures: {}
  noOtherFigures: true
  assert:
    - that: contains(report.summary, 'not found in Stripe')
      otherwise: The summary must say "not found in Stripe".
    - that: contains(join(' ', report.facts), '3 Nov 2026')
      otherwise: The facts must say "3 Nov 2026".
    - that: contains(join(' ', report.openQuestions), 'Put their Stripe id')
      otherwise: The open questions must say "Put their Stripe id".
    - that: "!contains(join(' ', report.facts), 'matched by name')"
      otherwise: The facts must not say "matched by name".
