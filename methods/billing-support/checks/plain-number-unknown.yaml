kind: case
title: An unknown invoice number gets no answer about another invoice
fixture: fixtures/plain-number-unknown.json
expect:
  status: failed
  writes: []
