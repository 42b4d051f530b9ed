kind: case
title: Counts only what is still unpaid
fixture: fixtures/partly-paid.json
expect:
  figures:
    failed: 34000
  noOtherFigures: true
