kind: case
title: Asks when two customers' cards end in the same digits
fixture: fixtures/card-of-two.json
expect:
  status: asked
  calls:
    forbidden:
      - stripe.charges.list
