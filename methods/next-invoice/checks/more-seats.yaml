kind: case
title: Prices more seats from two previews, before tax, and leaves the flat plan alone
fixture: fixtures/more-seats.json
expect:
  figures:
    next: 30800
    recurring: 10500
    part_period: 9085
    changed: 52344
  noOtherFigures: true
  assert:
    - that: contains(report.summary, 'from 6 to 9 × Editor seat')
      otherwise: The summary must say "from 6 to 9 × Editor seat".
    - that: contains(report.summary, 'before any discount, tax or credit')
      otherwise: The summary must say "before any discount, tax or credit".
    - that: contains(report.reply, 'nothing has been changed')
      otherwise: The reply must say "nothing has been changed".
