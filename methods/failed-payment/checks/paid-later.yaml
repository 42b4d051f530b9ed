kind: case
title: Says that a failed payment has since been made
fixture: fixtures/paid-later.json
expect:
  figures:
    recovered: 54000
  noOtherFigures: true
  assert:
    - that: contains(report.summary, 'failed on 2 Nov 2026')
      otherwise: The summary must say "failed on 2 Nov 2026".
    - that: contains(report.summary, 'paid on 4 Nov 2026')
      otherwise: The summary must say "paid on 4 Nov 2026".
    - that: "!contains(join(' ', report.facts), 'attempts')"
      otherwise: The facts must not say "attempts".
    - that: "!contains(join(' ', report.openQuestions), 'bank')"
      otherwise: The open questions must not say "bank".
