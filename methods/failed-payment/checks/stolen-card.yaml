kind: case
title: After a hard decline, says that a retry needs a new card, and warns against passing on the reason
fixture: fixtures/stolen-card.json
expect:
  figures:
    failed: 54000
  noOtherFigures: true
  assert:
    - that: contains(report.summary, '8 Nov 2026')
      otherwise: The summary must say "8 Nov 2026".
    - that: contains(report.summary, 'only with a new payment method')
      otherwise: The summary must say "only with a new payment method".
    - that: contains(join(' ', report.facts), 'tell the customer only')
      otherwise: The facts must say "tell the customer only".
    - that: contains(join(' ', report.facts), 'advises against')
      otherwise: The facts must say "advises against".
    - that: contains(join(' ', report.facts), 'has been cancelled')
      otherwise: The facts must say "has been cancelled".
