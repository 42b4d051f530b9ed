kind: case
title: Does not take a wait for a bank transfer for 3-D Secure
fixture: fixtures/bank-transfer-awaited.json
expect:
  figures:
    awaiting: 9000
  noOtherFigures: true
  findings:
    state: awaiting payment
  assert:
    - that: contains(report.reply, 'payment instructions')
      otherwise: The reply must say "payment instructions".
    - that: "!contains(report.summary, '3-D Secure')"
      otherwise: The summary must not say "3-D Secure".
