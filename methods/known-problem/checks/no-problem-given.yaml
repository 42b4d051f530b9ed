kind: case
title: Asks what the problem is
fixture: fixtures/no-problem-given.json
expect:
  status: asked
  calls:
    atMost: 0
