kind: case
title: A new rate of tax is named
fixture: fixtures/tax-rate.json
expect:
  figures:
    tax: 180
  findings:
    invoice: TN41PK-261101
    compared_with: TN41PK-261001
    tax_rate_changed: 180
  noOtherFigures: true
  total: 180
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
    - that: contains(report.reply || '', '$110.70')
      otherwise: the reply does not give $110.70
    - that: contains(report.reply || '', '$1.80')
      otherwise: the reply does not give $1.80
    - that: report.figures[].arithmetic[] | [?ends_with(text, '23% × $90.00 = $20.70')]
      otherwise: the arithmetic lacks 23% × $90.00 = $20.70
    - that: report.figures[].arithmetic[] | [?ends_with(text, '21% × $90.00 = $18.90')]
      otherwise: the arithmetic lacks 21% × $90.00 = $18.90
