kind: case
title: Says "at least" when the year holds more invoices than were read
fixture: fixtures/invoices-cut-short.json
expect:
  figures:
    spend: 54000
    latest: 54000
  noOtherFigures: true
  assert:
    - that: contains(report.summary, 'at least')
      otherwise: The summary must say "at least".
    - that: contains(join(' ', report.openQuestions), 'whole spend')
      otherwise: The open questions must say "whole spend".
