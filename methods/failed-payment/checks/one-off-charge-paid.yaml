kind: case
title: Says that a one-off charge went through on a later try
fixture: fixtures/one-off-charge-paid.json
expect:
  figures:
    uninvoiced: 12500
  noOtherFigures: true
  assert:
    - that: contains(report.summary, 'went through on 4 Nov 2026')
      otherwise: The summary must say "went through on 4 Nov 2026".
