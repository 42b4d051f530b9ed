kind: case
title: A deleted customer with a live namesake gets a question
fixture: fixtures/deleted-and-made-again.json
expect:
  status: asked
  writes: []
