kind: case
title: Finds the Stripe id on the company
fixture: fixtures/id-on-company.json
expect:
  figures:
    failed: 54000
  noOtherFigures: true
  calls:
    forbidden:
      - stripe.customers.search
