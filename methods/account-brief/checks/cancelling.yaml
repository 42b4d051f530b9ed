kind: case
title: Says that a subscription is about to end, not that it renews
fixture: fixtures/cancelling.json
expect:
  figures: {}
  noOtherFigures: true
  assert:
    - that: contains(report.summary, '6 × Editor seat and Audit log')
      otherwise: The summary must say "6 × Editor seat and Audit log".
    - that: contains(join(' ', report.facts), 'set to end on 1 Dec 2026')
      otherwise: The facts must say "set to end on 1 Dec 2026".
    - that: contains(join(' ', report.facts), 'set to end on 15 Dec 2026')
      otherwise: The facts must say "set to end on 15 Dec 2026".
    - that: "!contains(join(' ', report.facts), 'renews')"
      otherwise: The facts must not say "renews".
