kind: case
title: Does not take an attempt that succeeded for a failure
fixture: fixtures/part-payment-went-through.json
expect:
  figures:
    awaiting: 34000
  noOtherFigures: true
  assert:
    - that: contains(report.summary, 'not a failed payment')
      otherwise: The summary must say "not a failed payment".
