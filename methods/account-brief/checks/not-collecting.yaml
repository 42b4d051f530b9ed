kind: case
title: Says why a subscription is not being paid
fixture: fixtures/not-collecting.json
expect:
  figures: {}
  noOtherFigures: true
  assert:
    - that: contains(join(' ', report.facts), 'Collection is paused.')
      otherwise: The facts must say "Collection is paused.".
    - that: contains(join(' ', report.facts), 'It is unpaid.')
      otherwise: The facts must say "It is unpaid.".
    - that: contains(join(' ', report.facts), 'It is paused.')
      otherwise: The facts must say "It is paused.".
    - that: contains(join(' ', report.facts), 'awaiting its first payment')
      otherwise: The facts must say "awaiting its first payment".
    - that: "!contains(join(' ', report.facts), 'renews')"
      otherwise: The facts must not say "renews".
