kind: case
title: Finds the Stripe id under any attribute name
fixture: fixtures/id-under-another-name.json
expect:
  figures:
    failed: 54000
  noOtherFigures: true
  calls:
    forbidden:
      - stripe.customers.search
  assert:
    - that: "!contains(join(' ', report.facts), 'matched by name')"
      otherwise: The facts must not say "matched by name".
    - that: "!contains(join(' ', report.facts), 'colleague')"
      otherwise: The facts must not say "colleague".
