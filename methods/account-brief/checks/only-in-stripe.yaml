kind: case
title: Gives the Stripe half for a customer who has no contact, and plans no note
fixture: fixtures/only-in-stripe.json
expect:
  figures:
    spend: 21000
    latest: 21000
  noOtherFigures: true
  writes: []
  assert:
    - that: contains(report.summary, 'No conversations were read')
      otherwise: The summary must say "No conversations were read".
