kind: case
title: A move to yearly billing is the invoice that went up, and not the renewal before it
fixture: fixtures/monthly-to-annual.json
expect:
  figures:
    plan: 90000
    proration: -4194
  findings:
    invoice: TN41PK-261102
    compared_with: TN41PK-261015
    interval_changed: 90000
    unused_time: -4194
  noOtherFigures: true
  total: 85806
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
    - that: contains(report.reply || '', '$958.06')
      otherwise: the reply does not give $958.06
    - that: contains(report.reply || '', '$858.06')
      otherwise: the reply does not give $858.06
    - that: report.figures[].arithmetic[] | [?ends_with(text, '5 × $200.00 = $1,000.00')]
      otherwise: the arithmetic lacks 5 × $200.00 = $1,000.00
    - that: report.figures[].arithmetic[] | [?ends_with(text, '−5 × $20.00 × 13 of 31 days = −$41.94')]
      otherwise: the arithmetic lacks −5 × $20.00 × 13 of 31 days = −$41.94
