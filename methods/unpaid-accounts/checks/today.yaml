kind: case
title: Takes "today" as the asker's own day
fixture: fixtures/today.json
expect:
  figures: {}
  noOtherFigures: true
  assert:
    - that: contains(report.summary, 'on 5 Nov 2026')
      otherwise: The summary must say "on 5 Nov 2026".
