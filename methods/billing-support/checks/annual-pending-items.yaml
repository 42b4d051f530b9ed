kind: case
title: Overage that is invoiced each month beside a yearly plan is compared with the month before
fixture: fixtures/annual-pending-items.json
expect:
  figures:
    one_off: 4500
  findings:
    invoice: TN41PK-261101
    compared_with: TN41PK-261001
    one_off_changed: 4500
  noOtherFigures: true
  total: 4500
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
    - that: contains(report.reply || '', '$65.00')
      otherwise: the reply does not give $65.00
    - that: contains(report.reply || '', '$45.00')
      otherwise: the reply does not give $45.00
    - that: report.figures[].arithmetic[] | [?ends_with(text, '$65.00 − $20.00 = $45.00')]
      otherwise: the arithmetic lacks $65.00 − $20.00 = $45.00
