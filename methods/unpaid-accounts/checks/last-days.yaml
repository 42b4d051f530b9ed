kind: case
title: Counts days back from today, and says when the invoice is no longer open
fixture: fixtures/last-days.json
expect:
  figures:
    failed: 21000
  noOtherFigures: true
  assert:
    - that: contains(report.figures[0].label, 'no open invoice')
      otherwise: The answer must say "no open invoice".
