kind: case
title: Asks when two Intercom customers fit
fixture: fixtures/two-intercom-customers.json
expect:
  status: asked
  calls:
    atMost: 1
