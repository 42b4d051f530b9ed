kind: case
title: An amount picks its refund, and the newer one is mentioned
fixture: fixtures/by-amount.json
expect:
  figures:
    failed: 3500
  noOtherFigures: true
  findings:
    state: cancelled
    date: "2026-10-05"
  assert:
    - that: contains(join(' ', report.facts), 'Another refund')
      otherwise: The answer must say "Another refund".
