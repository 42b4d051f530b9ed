kind: case
title: A link to an invoice that does not exist gets no answer about another
fixture: fixtures/link-unknown.json
expect:
  status: asked
  writes: []
