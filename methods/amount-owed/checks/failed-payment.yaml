kind: case
title: An automatic payment that failed is overdue since its invoice
fixture: fixtures/failed-payment.json
expect:
  figures:
    overdue: 21000
  noOtherFigures: true
  findings:
    paid: false
    overdue_since: "2026-11-01"
  assert:
    - that: contains(join(' ', report.facts), '8 Nov 2026')
      otherwise: The answer must say "8 Nov 2026".
