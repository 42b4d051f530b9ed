kind: case
title: Counts an invoice as more days overdue than were asked for
fixture: fixtures/more-days-overdue.json
expect:
  figures:
    overdue: 21000
  noOtherFigures: true
  assert:
    - that: contains(report.summary, '1 customer has an invoice that is more than 15 days overdue')
      otherwise: The summary must say "1 customer has an invoice that is more than 15 days overdue".
    - that: contains(report.summary, 'Nobody has an invoice that is overdue by 15 days or less')
      otherwise: The summary must say "Nobody has an invoice that is overdue by 15 days or less".
