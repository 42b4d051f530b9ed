kind: case
title: A pasted id that Stripe does not know is not replaced by a search
fixture: fixtures/pasted-id-unknown.json
expect:
  status: failed
  writes: []
  calls:
    forbidden:
      - stripe.customers.search
