kind: case
title: Says so when the year holds more charges than were read
fixture: fixtures/charges-cut-short.json
expect:
  figures:
    spend: 54000
    latest: 54000
  noOtherFigures: true
  assert:
    - that: contains(join(' ', report.openQuestions), 'whole spend')
      otherwise: The open questions must say "whole spend".
