kind: case
title: Counts a payment once however often it was tried, and leaves out last week's
fixture: fixtures/failed-this-week.json
expect:
  figures:
    failed: 21000
  noOtherFigures: true
  findings:
    customers: 1
  writes: []
  assert:
    - that: contains(report.summary, 'from 2 Nov 2026 to 5 Nov 2026')
      otherwise: The summary must say "from 2 Nov 2026 to 5 Nov 2026".
    - that: contains(report.figures[0].label, '2 tries')
      otherwise: The answer must say "2 tries".
    - that: contains(report.figures[0].label, 'next try on 9 Nov 2026')
      otherwise: The answer must say "next try on 9 Nov 2026".
