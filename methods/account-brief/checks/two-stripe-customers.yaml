kind: case
title: Asks when two Stripe customers fit
fixture: fixtures/two-stripe-customers.json
expect:
  status: asked
  calls:
    forbidden:
      - stripe.invoices.list
  writes: []
