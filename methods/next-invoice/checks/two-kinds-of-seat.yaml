kind: case
title: Asks which seats are meant
fixture: fixtures/two-kinds-of-seat.json
expect:
  status: asked
  calls:
    forbidden:
      - stripe.invoices.upcoming
