kind: case
title: Says so when nobody has either
fixture: fixtures/nobody.json
expect:
  figures: {}
  noOtherFigures: true
  assert:
    - that: contains(report.summary, 'Nobody has a payment that failed from 1 Oct 2026 to 31 Oct 2026')
      otherwise: The summary must say "Nobody has a payment that failed from 1 Oct 2026 to 31 Oct 2026".
    - that: contains(report.summary, 'Nobody has an overdue invoice')
      otherwise: The summary must say "Nobody has an overdue invoice".
