kind: case
title: Does not count a subscription whose first payment was never made
fixture: fixtures/never-started.json
expect:
  figures: {}
  noOtherFigures: true
  assert:
    - that: contains(report.summary, 'no current subscription')
      otherwise: The summary must say "no current subscription".
    - that: contains(join(' ', report.facts), 'Editor seat ended.')
      otherwise: The facts must say "Editor seat ended.".
