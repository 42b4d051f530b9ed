kind: case
title: A month also names the invoice whose payment failed later
fixture: fixtures/month-of-invoice.json
expect:
  figures:
    voided: 48000
  noOtherFigures: true
