kind: case
title: Tells of a pause that has held no invoice back yet
fixture: fixtures/paused-since-last-invoice.json
expect:
  figures: {}
  noOtherFigures: true
  findings:
    state: null
  assert:
    - that: contains(report.summary, 'no failed payment')
      otherwise: The summary must say "no failed payment".
    - that: contains(report.summary, 'paused until 1 Jan 2027')
      otherwise: The summary must say "paused until 1 Jan 2027".
