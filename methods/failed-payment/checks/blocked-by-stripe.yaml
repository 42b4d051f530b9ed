kind: case
title: Tells Stripe's block from the bank's decline
fixture: fixtures/blocked-by-stripe.json
expect:
  figures:
    failed: 54000
  noOtherFigures: true
  assert:
    - that: contains(report.summary, 'no message')
      otherwise: The summary must say "no message".
    - that: contains(report.summary, 'code is rule')
      otherwise: The summary must say "code is rule".
    - that: contains(join(' ', report.facts), 'Stripe blocked')
      otherwise: The facts must say "Stripe blocked".
    - that: contains(join(' ', report.facts), 'first invoice is paid')
      otherwise: The facts must say "first invoice is paid".
