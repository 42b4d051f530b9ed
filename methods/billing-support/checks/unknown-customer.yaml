kind: case
title: A name that Intercom does not know gets a question
fixture: fixtures/unknown-customer.json
expect:
  status: asked
  writes: []
