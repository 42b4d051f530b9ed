kind: case
title: Prefers the customer whose name and address both match
fixture: fixtures/matched-by-both.json
expect:
  figures:
    failed: 54000
  noOtherFigures: true
  assert:
    - that: (calls[?tool == 'stripe.invoices.list'] | [0].args.customer) == (calls[?tool == 'stripe.customers.search'] | [0].result).customers[1].id
      otherwise: The invoices of the wrong Stripe customer were read.
