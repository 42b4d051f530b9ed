kind: case
title: Gives no answer and no note for a customer that Stripe does not know
fixture: fixtures/not-in-stripe.json
expect:
  status: failed
  calls:
    forbidden:
      - stripe.invoices.list
  writes: []
