kind: case
title: Explains the newest failure, a one-off charge, and not the invoice written off before it
fixture: fixtures/newest-failure.json
expect:
  figures:
    uninvoiced: 12500
  noOtherFigures: true
