kind: case
title: Stops for a customer whom Stripe does not know
fixture: fixtures/not-in-stripe.json
expect:
  status: failed
  calls:
    atMost: 1
