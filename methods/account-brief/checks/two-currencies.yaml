kind: case
title: Never adds one currency to another
fixture: fixtures/two-currencies.json
expect:
  figures:
    spend: 84000
    latest: 54000
  noOtherFigures: true
  assert:
    - that: contains(report.summary, ' and €')
      otherwise: The summary must say "and €".
    - that: report.figures[?key == 'spend'].currency == ['usd', 'eur']
      otherwise: Each currency needs a figure of its own.
