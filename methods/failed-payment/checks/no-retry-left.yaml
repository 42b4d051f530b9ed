kind: case
title: Says when no attempt is left, and that the bank gave no reason
fixture: fixtures/no-retry-left.json
expect:
  figures:
    failed: 54000
  noOtherFigures: true
  assert:
    - that: contains(report.summary, 'no further attempt')
      otherwise: The summary must say "no further attempt".
    - that: contains(join(' ', report.facts), 'marked unpaid')
      otherwise: The facts must say "marked unpaid".
    - that: contains(join(' ', report.openQuestions), 'ask the bank')
      otherwise: The open questions must say "ask the bank".
    - that: "!contains(join(' ', report.facts), 'attempts')"
      otherwise: The facts must not say "attempts".
    - that: "!contains(join(' ', report.openQuestions), 'last retry')"
      otherwise: The open questions must not say "last retry".
