kind: case
title: A threshold invoice is explained as usage that was billed early
fixture: fixtures/threshold-invoice.json
expect:
  figures:
    usage: 75000
  findings:
    invoice: TN41PK-261024
    compared_with: null
    threshold_reached: 75000
  noOtherFigures: true
  total: 75000
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
    - that: contains(report.reply || '', '$750.00')
      otherwise: the reply does not give $750.00
