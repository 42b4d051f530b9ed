kind: case
title: Matches by address when Stripe has another name
fixture: fixtures/matched-by-address.json
expect:
  figures:
    failed: 54000
  noOtherFigures: true
  calls:
    forbidden:
      - stripe.customers.get
  assert:
    - that: (calls[?tool == 'stripe.invoices.list'] | [0].args.customer) == (calls[?tool == 'stripe.customers.search'] | [0].result).customers[1].id
      otherwise: The invoices of the wrong Stripe customer were read.
