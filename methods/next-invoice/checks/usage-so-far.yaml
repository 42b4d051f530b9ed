kind: case
title: An amount with usage in it is only the amount so far
fixture: fixtures/usage-so-far.json
expect:
  figures:
    next: 2800
  noOtherFigures: true
  findings:
    direction: lower
    change: -17200
  assert:
    - that: contains(report.summary, 'so far')
      otherwise: The summary must say "so far".
    - that: contains(report.reply, 'Usage until then')
      otherwise: The reply must say "Usage until then".
