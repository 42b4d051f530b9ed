kind: case
title: Does not guess at a period
fixture: fixtures/unknown-period.json
expect:
  status: failed
  calls:
    forbidden:
      - stripe.charges.search
