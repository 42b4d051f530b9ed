kind: case
title: Uses a colleague's Stripe id, and says so
fixture: fixtures/id-of-colleague.json
expect:
  figures:
    spend: 54000
    latest: 54000
  noOtherFigures: true
  calls:
    forbidden:
      - stripe.customers.search
  assert:
    - that: contains(join(' ', report.facts), 'comes from a colleague')
      otherwise: The facts must say "comes from a colleague".
