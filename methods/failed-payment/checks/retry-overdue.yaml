kind: case
title: Does not promise a retry whose time has passed
fixture: fixtures/retry-overdue.json
expect:
  figures:
    failed: 54000
  noOtherFigures: true
  assert:
    - that: contains(report.summary, 'was due on 5 Nov 2026')
      otherwise: The summary must say "was due on 5 Nov 2026".
