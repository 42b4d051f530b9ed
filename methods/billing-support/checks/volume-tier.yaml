kind: case
title: A seat fewer that raises the invoice is put down to the price tier
fixture: fixtures/volume-tier.json
expect:
  figures:
    seats: 8000
  findings:
    invoice: TN41PK-261101
    compared_with: TN41PK-261001
    tier_changed: 8000
    seats_removed: null
  noOtherFigures: true
  total: 8000
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
    - that: contains(report.reply || '', '$500.00')
      otherwise: the reply does not give $500.00
    - that: contains(report.reply || '', '$80.00')
      otherwise: the reply does not give $80.00
    - that: report.figures[].arithmetic[] | [?ends_with(text, '20 × $25.00 = $500.00')]
      otherwise: the arithmetic lacks 20 × $25.00 = $500.00
    - that: report.figures[].arithmetic[] | [?ends_with(text, '21 × $20.00 = $420.00')]
      otherwise: the arithmetic lacks 21 × $20.00 = $420.00
