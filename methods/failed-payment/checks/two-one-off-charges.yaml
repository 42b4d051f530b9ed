kind: case
title: Keeps apart charges that have no payment intent
fixture: fixtures/two-one-off-charges.json
expect:
  figures:
    uninvoiced: 13200
  noOtherFigures: true
