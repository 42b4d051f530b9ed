kind: case
title: Three months at the same rate are a change of interval, and no rise in price
fixture: fixtures/quarterly.json
expect:
  figures:
    plan: 6000
  findings:
    invoice: TN41PK-261101
    compared_with: TN41PK-261001
    interval_changed: 6000
    price_changed: null
  noOtherFigures: true
  total: 6000
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
    - that: contains(report.reply || '', '$90.00')
      otherwise: the reply does not give $90.00
    - that: contains(report.reply || '', '$60.00')
      otherwise: the reply does not give $60.00
    - that: report.figures[].arithmetic[] | [?ends_with(text, '$90.00 − $30.00 = $60.00')]
      otherwise: the arithmetic lacks $90.00 − $30.00 = $60.00
