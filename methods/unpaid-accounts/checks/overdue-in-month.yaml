kind: case
title: Names who fell overdue in a month
fixture: fixtures/overdue-in-month.json
expect:
  figures:
    overdue: 21000
  noOtherFigures: true
  assert:
    - that: contains(report.summary, 'Nobody has an overdue invoice that fell due before 1 Oct 2026')
      otherwise: The summary must say "Nobody has an overdue invoice that fell due before 1 Oct 2026".
    - that: contains(report.summary, '1 customer has an overdue invoice that fell due from 1 Oct 2026 to 31 Oct 2026')
      otherwise: The summary must say "1 customer has an overdue invoice that fell due from 1 Oct 2026 to 31 Oct 2026".
