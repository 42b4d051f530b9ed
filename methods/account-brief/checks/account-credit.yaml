kind: case
title: Shows a negative balance as credit
fixture: fixtures/account-credit.json
expect:
  figures:
    spend: 54000
    latest: 54000
    credit: 7000
  noOtherFigures: true
  assert:
    - that: contains(join('; ', report.figures[].label), 'next invoice')
      otherwise: The figures' labels must say "next invoice".
    - that: length(report.figures[?length(cites) == `0`]) == `0`
      otherwise: Every figure must cite its fields.
