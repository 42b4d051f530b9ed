kind: case
title: Gives the end of a trial, and a coupon's
fixture: fixtures/trial.json
expect:
  figures: {}
  noOtherFigures: true
  assert:
    - that: contains(report.summary, 'is on Pro plan,')
      otherwise: The summary must say "is on Pro plan,".
    - that: contains(join(' ', report.facts), 'billed every year. The trial ends on 19 Nov 2026.')
      otherwise: The facts must say "billed every year. The trial ends on 19 Nov 2026.".
    - that: contains(join(' ', report.facts), 'Coupon Launch offer applies until 1 Feb 2027.')
      otherwise: The facts must say "Coupon Launch offer applies until 1 Feb 2027.".
