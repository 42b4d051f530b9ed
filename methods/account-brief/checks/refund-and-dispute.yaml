kind: case
title: Shows refunds and a dispute beside the spend
fixture: fixtures/refund-and-dispute.json
expect:
  figures:
    spend: 54000
    latest: 54000
    refunded: 12000
  noOtherFigures: true
  assert:
    - that: contains(report.summary, 'before refunds')
      otherwise: The summary must say "before refunds".
    - that: contains(join(' ', report.facts), 'disputed a payment')
      otherwise: The facts must say "disputed a payment".
    - that: contains(join('; ', report.figures[].label), '1 invoice;')
      otherwise: The figures' labels must say "1 invoice;".
    - that: contains(join('; ', report.figures[].label), '1 payment;')
      otherwise: The figures' labels must say "1 payment;".
    - that: length(report.figures[?length(cites) == `0`]) == `0`
      otherwise: Every figure must cite its fields.
