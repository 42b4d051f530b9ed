kind: case
title: Leaves out no amount, however small
fixture: fixtures/smallest-amounts.json
expect:
  figures:
    spend: 1
    latest: 1
    debt: 1
  noOtherFigures: true
