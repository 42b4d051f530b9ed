kind: case
title: The team hears that its balance is too low, and the customer does not
fixture: fixtures/pending-low-balance.json
expect:
  figures:
    pending: 7000
  noOtherFigures: true
  findings:
    state: pending
  assert:
    - that: contains(report.summary, 'balance is too low')
      otherwise: The summary must say "balance is too low".
    - that: "!contains(report.reply, 'balance')"
      otherwise: The reply must not say "balance".
