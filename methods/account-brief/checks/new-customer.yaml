kind: case
title: Briefs on a customer with no history
fixture: fixtures/new-customer.json
expect:
  figures: {}
  noOtherFigures: true
  assert:
    - that: contains(report.summary, 'has no current subscription')
      otherwise: The summary must say "has no current subscription".
    - that: contains(report.summary, 'paid nothing')
      otherwise: The summary must say "paid nothing".
    - that: contains(report.summary, 'no conversations')
      otherwise: The summary must say "no conversations".
