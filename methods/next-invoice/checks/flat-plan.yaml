kind: case
title: Does not take a flat plan for seats
fixture: fixtures/flat-plan.json
expect:
  status: failed
  calls:
    forbidden:
      - stripe.invoices.upcoming
