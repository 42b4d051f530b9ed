kind: case
title: Prefers stripe_customer_id to an old id
fixture: fixtures/id-of-usual-name-first.json
expect:
  figures:
    failed: 54000
  noOtherFigures: true
  calls:
    forbidden:
      - stripe.customers.search
