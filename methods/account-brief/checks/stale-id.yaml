kind: case
title: Searches when the id is stale, and passes over a name that only contains the customer's
fixture: fixtures/stale-id.json
expect:
  figures:
    spend: 54000
    latest: 54000
  noOtherFigures: true
  assert:
    - that: contains(join(' ', report.facts), 'matched by name or address')
      otherwise: The facts must say "matched by name or address".
    - that: (calls[?tool == 'stripe.invoices.list'] | [0].args.customer) == (calls[?tool == 'stripe.customers.search'] | [0].result).customers[1].id
      otherwise: The invoices of the wrong Stripe customer were read.
