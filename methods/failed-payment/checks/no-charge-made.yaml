kind: case
title: Leaves the reason open when an attempt made no charge
fixture: fixtures/no-charge-made.json
expect:
  figures:
    failed: 54000
  noOtherFigures: true
  assert:
    - that: contains(report.summary, 'has not been made')
      otherwise: The summary must say "has not been made".
    - that: contains(report.summary, 'tries again on 8 Nov 2026')
      otherwise: The summary must say "tries again on 8 Nov 2026".
    - that: contains(join(' ', report.openQuestions), 'No failed charge was found')
      otherwise: The open questions must say "No failed charge was found".
