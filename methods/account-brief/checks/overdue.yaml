kind: case
title: Says what is overdue, apart from what is due later
fixture: fixtures/overdue.json
expect:
  figures:
    outstanding: 42000
  findings:
    overdue: 21000
    overdue_since: "2026-10-20"
  assert:
    - that: contains(report.summary, 'is overdue, since 20 Oct 2026')
      otherwise: The summary must say "is overdue, since 20 Oct 2026".
