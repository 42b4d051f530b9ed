kind: case
title: An invoice that was written again by hand is read as the void one that it replaces
fixture: fixtures/reissued.json
expect:
  figures:
    seats: 4000
  findings:
    invoice: TN41PK-261103
    compared_with: TN41PK-261001
    replaces: TN41PK-261101
    seats_added: 4000
  noOtherFigures: true
  total: 4000
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
    - that: contains(report.reply || '', '$140.00')
      otherwise: the reply does not give $140.00
    - that: contains(report.reply || '', '$40.00')
      otherwise: the reply does not give $40.00
    - that: report.figures[].arithmetic[] | [?ends_with(text, '2 seats × $20.00 = $40.00')]
      otherwise: the arithmetic lacks 2 seats × $20.00 = $40.00
