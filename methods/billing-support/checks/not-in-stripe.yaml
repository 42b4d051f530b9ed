kind: case
title: A contact who is not in Stripe gets no answer, and Stripe is asked for no invoices
fixture: fixtures/not-in-stripe.json
expect:
  status: failed
  writes: []
  calls:
    atMost: 1
