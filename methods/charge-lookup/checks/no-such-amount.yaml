kind: case
title: Says so when no charge has the amount
fixture: fixtures/no-such-amount.json
expect:
  figures: {}
  noOtherFigures: true
  findings:
    payment: null
  assert:
    - that: contains(report.summary, 'shows no charge of')
      otherwise: The summary must say "shows no charge of".
