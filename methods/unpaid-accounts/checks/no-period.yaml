kind: case
title: Looks at 30 days when no period is named
fixture: fixtures/no-period.json
expect:
  figures:
    failed: 42000
  noOtherFigures: true
  findings:
    customers: 2
  assert:
    - that: contains(report.summary, 'from 7 Oct 2026 to 5 Nov 2026')
      otherwise: The summary must say "from 7 Oct 2026 to 5 Nov 2026".
