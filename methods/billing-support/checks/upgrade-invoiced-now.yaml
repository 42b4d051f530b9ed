kind: case
title: The amount in the request finds an upgrade that was invoiced at once
fixture: fixtures/upgrade-invoiced-now.json
expect:
  figures:
    proration: 2516
  findings:
    invoice: TN41PK-261102
    compared_with: null
    mid_period_change: 2516
  noOtherFigures: true
  total: 2516
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
    - that: contains(report.reply || '', '$25.16')
      otherwise: the reply does not give $25.16
    - that: contains(report.reply || '', '$37.74')
      otherwise: the reply does not give $37.74
    - that: report.figures[].arithmetic[] | [?ends_with(text, '$37.74 − $12.58 = $25.16')]
      otherwise: the arithmetic lacks $37.74 − $12.58 = $25.16
