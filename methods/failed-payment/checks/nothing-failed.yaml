kind: case
title: Says so when nothing failed
fixture: fixtures/nothing-failed.json
expect:
  figures: {}
  noOtherFigures: true
  assert:
    - that: contains(report.summary, 'no failed payment')
      otherwise: The summary must say "no failed payment".
    - that: "!contains(report.summary, ' in ')"
      otherwise: The summary must not say "in".
    - that: "!contains(report.summary, 'Other payments')"
      otherwise: The summary must not say "Other payments".
    - that: length(report.openQuestions) == `0`
      otherwise: Nothing is left open.
