kind: case
title: Says that nothing is owed on a voided invoice
fixture: fixtures/voided.json
expect:
  figures:
    voided: 54000
  noOtherFigures: true
  assert:
    - that: contains(report.summary, 'The payment failed.')
      otherwise: The summary must say "The payment failed.".
    - that: contains(report.summary, 'nothing is owed')
      otherwise: The summary must say "nothing is owed".
    - that: "!contains(report.summary, 'code is')"
      otherwise: The summary must not say "code is".
