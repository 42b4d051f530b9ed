kind: case
title: Takes "last week" from Monday to Sunday
fixture: fixtures/last-week.json
expect:
  figures:
    failed: 21000
  noOtherFigures: true
  findings:
    customers: 1
  assert:
    - that: contains(report.summary, 'from 26 Oct 2026 to 1 Nov 2026')
      otherwise: The summary must say "from 26 Oct 2026 to 1 Nov 2026".
