kind: case
title: A debt that was written off is not paid, and the customer is not told of the write-off
fixture: fixtures/written-off.json
expect:
  figures:
    written_off: 21000
  noOtherFigures: true
  findings:
    paid: false
  assert:
    - that: contains(report.summary, 'has no invoice')
      otherwise: The summary must say "has no invoice".
    - that: contains(report.summary, 'written off')
      otherwise: The summary must say "written off".
    - that: "!contains(report.reply, 'written off')"
      otherwise: The reply must not say "written off".
