kind: case
title: Says when there was no payment method to charge
fixture: fixtures/no-way-to-pay.json
expect:
  figures:
    failed: 9000
  noOtherFigures: true
  findings:
    state: no way to pay
  assert:
    - that: contains(report.summary, 'no payment method to charge')
      otherwise: The summary must say "no payment method to charge".
    - that: contains(report.summary, 'only with a new payment method')
      otherwise: The summary must say "only with a new payment method".
    - that: contains(report.reply, 'add one and pay')
      otherwise: The reply must say "add one and pay".
    - that: "!contains(join(' ', report.openQuestions), 'Why did')"
      otherwise: The cause must not be left open.
