kind: case
title: A missing address matches no Stripe customer that lacks one too
fixture: fixtures/contact-without-address.json
expect:
  figures:
    failed: 54000
  noOtherFigures: true
  assert:
    - that: (calls[?tool == 'stripe.invoices.list'] | [0].args.customer) == (calls[?tool == 'stripe.customers.search'] | [0].result).customers[1].id
      otherwise: The invoices of the wrong Stripe customer were read.
