kind: case
title: Says that the customer was deleted, and links test records to the test dashboard
fixture: fixtures/deleted-test-customer.json
expect:
  figures:
    spend: 54000
    latest: 54000
  noOtherFigures: true
  assert:
    - that: contains(join(' ', report.facts), 'deleted in Stripe')
      otherwise: The facts must say "deleted in Stripe".
    - that: contains(join(' ', report.sources[].url), 'dashboard.stripe.com/test/customers/')
      otherwise: The links must say "dashboard.stripe.com/test/customers/".
