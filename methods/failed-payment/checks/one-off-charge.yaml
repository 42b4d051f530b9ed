kind: case
title: Explains a failed charge that has no invoice, once however often it was tried
fixture: fixtures/one-off-charge.json
expect:
  figures:
    uninvoiced: 12500
  noOtherFigures: true
  assert:
    - that: contains(report.summary, 'a one-off charge failed on 3 Nov 2026')
      otherwise: The summary must say "a one-off charge failed on 3 Nov 2026".
    - that: contains(report.summary, 'no retry is known')
      otherwise: The summary must say "no retry is known".
    - that: contains(join('; ', report.figures[].label), 'Charge of 3 Nov 2026')
      otherwise: The figures' labels must say "Charge of 3 Nov 2026".
