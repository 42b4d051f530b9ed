kind: case
title: Describes metered items, longer periods and prices without a product name
fixture: fixtures/usage-and-quarters.json
expect:
  figures: {}
  noOtherFigures: true
  assert:
    - that: contains(join(' ', report.facts), 'Base fee + price_requests by usage, billed every 2 months. It is active. Coupon PARTNER applies. A discount applies.')
      otherwise: The facts must say "Base fee + price_requests by usage, billed every 2 months. It is active. Coupon PARTNER applies. A discount applies.".
