kind: case
title: Names the last plan of a customer who has left
fixture: fixtures/churned.json
expect:
  figures: {}
  noOtherFigures: true
  assert:
    - that: contains(report.summary, 'no current subscription')
      otherwise: The summary must say "no current subscription".
    - that: contains(join(' ', report.facts), '6 × Editor seat ended on 1 Aug 2026.')
      otherwise: The facts must say "6 × Editor seat ended on 1 Aug 2026.".
    - that: "!contains(join(' ', report.facts), 'Starter')"
      otherwise: The facts must not say "Starter".
