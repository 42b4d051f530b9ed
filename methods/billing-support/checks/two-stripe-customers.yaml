kind: case
title: Two possible Stripe customers get a question, never a guess
fixture: fixtures/two-stripe-customers.json
expect:
  status: asked
  writes: []
  calls:
    atMost: 1
