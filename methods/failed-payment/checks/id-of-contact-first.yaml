kind: case
title: Prefers the contact's stripe_id to an old id and to the company's
fixture: fixtures/id-of-contact-first.json
expect:
  figures:
    failed: 54000
  noOtherFigures: true
  calls:
    forbidden:
      - stripe.customers.search
  assert:
    - that: (calls[?tool == 'stripe.invoices.list'] | [0].args.customer) == (calls[?tool == 'intercom.contacts.find'] | [0].result).matches[0].contact.custom_attributes.stripe_id
      otherwise: The invoices of the wrong Stripe customer were read.
