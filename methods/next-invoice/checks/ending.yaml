kind: case
title: A subscription that is set to end has no next invoice
fixture: fixtures/ending.json
expect:
  figures: {}
  noOtherFigures: true
  findings:
    date: null
  assert:
    - that: contains(report.summary, 'no invoice coming')
      otherwise: The summary must say "no invoice coming".
    - that: contains(report.reply, 'set to end on 1 Dec 2026')
      otherwise: The reply must say "set to end on 1 Dec 2026".
