kind: case
title: A customer who was never invoiced is told apart from an unknown one
fixture: fixtures/no-invoices.json
expect:
  status: failed
  writes: []
