kind: case
title: Explains a draft that a pause with no end holds back
fixture: fixtures/paused-as-draft.json
expect:
  figures:
    paused: 3000
  noOtherFigures: true
  findings:
    state: paused
    resumes: null
  assert:
    - that: contains(report.summary, 'with no end date')
      otherwise: The summary must say "with no end date".
    - that: contains(report.summary, 'as a draft')
      otherwise: The summary must say "as a draft".
    - that: contains(report.reply, 'your invoice of 1 Nov 2026')
      otherwise: The reply must say "your invoice of 1 Nov 2026".
