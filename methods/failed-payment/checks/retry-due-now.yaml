kind: case
title: A retry that is due this very moment is still to come
fixture: fixtures/retry-due-now.json
expect:
  figures:
    failed: 54000
  noOtherFigures: true
  assert:
    - that: contains(report.summary, 'tries again on 5 Nov 2026')
      otherwise: The summary must say "tries again on 5 Nov 2026".
