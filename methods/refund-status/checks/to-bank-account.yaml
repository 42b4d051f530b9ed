kind: case
title: A refund that went to no card is sent, with no reference to trace
fixture: fixtures/to-bank-account.json
expect:
  figures:
    sent: 7000
  noOtherFigures: true
  findings:
    state: sent
  assert:
    - that: "!contains(report.reply, 'can trace it')"
      otherwise: The reply must not offer a reference that Stripe did not give.
