kind: case
title: A month that has only a draft gets no answer about another month
fixture: fixtures/month-without-invoice.json
expect:
  status: failed
  writes: []
