kind: case
title: An invoice that a pause has closed is no debt that was written off
fixture: fixtures/paused.json
expect:
  figures:
    paused: 21000
  noOtherFigures: true
  findings:
    paid: false
  assert:
    - that: "!contains(report.summary, 'written off')"
      otherwise: The summary must not say "written off".
    - that: contains(report.reply, 'payments are paused')
      otherwise: The reply must say "payments are paused".
