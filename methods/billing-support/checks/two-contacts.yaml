kind: case
title: Two contacts of different customers get a question before Stripe is asked
fixture: fixtures/two-contacts.json
expect:
  status: asked
  writes: []
  calls:
    atMost: 1
