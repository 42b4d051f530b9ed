kind: case
title: Takes "yesterday" as that day alone
fixture: fixtures/yesterday.json
expect:
  figures:
    failed: 21000
  noOtherFigures: true
  findings:
    customers: 1
  assert:
    - that: contains(report.summary, 'on 4 Nov 2026')
      otherwise: The summary must say "on 4 Nov 2026".
