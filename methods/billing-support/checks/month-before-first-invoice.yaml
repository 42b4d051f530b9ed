kind: case
title: A month with no invoice of any kind gets no answer about another month
fixture: fixtures/month-before-first-invoice.json
expect:
  status: failed
  writes: []
