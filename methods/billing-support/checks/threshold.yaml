kind: case
title: Usage that rose is kept apart from the part of it that a threshold invoice billed
fixture: fixtures/threshold.json
expect:
  figures:
    usage: -25000
  findings:
    invoice: TN41PK-261101
    compared_with: TN41PK-261001
    usage_changed: 50000
    already_billed: -75000
  noOtherFigures: true
  total: -25000
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
    - that: contains(report.reply || '', '$180.00')
      otherwise: the reply does not give $180.00
    - that: contains(report.reply || '', '$250.00')
      otherwise: the reply does not give $250.00
    - that: report.figures[].arithmetic[] | [?ends_with(text, '90,000 × $0.01 = $900.00')]
      otherwise: the arithmetic lacks 90,000 × $0.01 = $900.00
    - that: report.figures[].arithmetic[] | [?ends_with(text, '$900.00 − $400.00 = $500.00')]
      otherwise: the arithmetic lacks $900.00 − $400.00 = $500.00
