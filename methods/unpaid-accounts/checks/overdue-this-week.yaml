kind: case
title: Tells what fell due in a period from what was overdue already
fixture: fixtures/overdue-this-week.json
expect:
  figures:
    overdue: 21000
  noOtherFigures: true
  assert:
    - that: contains(report.summary, '1 customer has an overdue invoice that fell due before 2 Nov 2026')
      otherwise: The summary must say "1 customer has an overdue invoice that fell due before 2 Nov 2026".
    - that: contains(report.summary, 'Nobody has an overdue invoice that fell due from 2 Nov 2026 to 5 Nov 2026')
      otherwise: The summary must say "Nobody has an overdue invoice that fell due from 2 Nov 2026 to 5 Nov 2026".
