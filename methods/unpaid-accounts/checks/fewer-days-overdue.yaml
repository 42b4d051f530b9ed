kind: case
title: Does not call an invoice more days overdue than it is
fixture: fixtures/fewer-days-overdue.json
expect:
  figures:
    overdue: 21000
  noOtherFigures: true
  assert:
    - that: contains(report.summary, 'Nobody has an invoice that is more than 16 days overdue')
      otherwise: The summary must say "Nobody has an invoice that is more than 16 days overdue".
    - that: contains(report.summary, '1 customer has an invoice that is overdue by 16 days or less')
      otherwise: The summary must say "1 customer has an invoice that is overdue by 16 days or less".
