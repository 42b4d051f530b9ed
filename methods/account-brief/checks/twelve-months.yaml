kind: case
title: Counts what was paid in the last 12 months, by the day of payment
fixture: fixtures/twelve-months.json
expect:
  figures:
    spend: 78000
    latest: 54000
  noOtherFigures: true
  assert:
    - that: "!contains(report.summary, 'at least')"
      otherwise: The summary must not say "at least".
    - that: "!contains(join(' ', report.facts), 'disputed')"
      otherwise: The facts must not say "disputed".
