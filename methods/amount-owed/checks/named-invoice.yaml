kind: case
title: Answers for the invoice that was named, and mentions another that is open
fixture: fixtures/named-invoice.json
expect:
  figures:
    settled: 21000
  noOtherFigures: true
  findings:
    paid: true
    invoice: LM48TR-0001
  assert:
    - that: contains(join(' ', report.facts), 'left to pay')
      otherwise: The answer must say "left to pay".
