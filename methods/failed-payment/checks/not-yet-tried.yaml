kind: case
title: Tells an invoice that awaits payment from one that failed
fixture: fixtures/not-yet-tried.json
expect:
  figures:
    awaiting: 61000
  noOtherFigures: true
  assert:
    - that: contains(report.summary, 'no failed payment')
      otherwise: The summary must say "no failed payment".
    - that: "contains(report.summary, 'Other payments to know of: 2')"
      otherwise: 'The summary must say "Other payments to know of: 2".'
    - that: contains(join(' ', report.facts), 'due date is 30 Nov 2026')
      otherwise: The facts must say "due date is 30 Nov 2026".
    - that: contains(join(' ', report.facts), 'No attempt has failed so far')
      otherwise: The facts must say "No attempt has failed so far".
