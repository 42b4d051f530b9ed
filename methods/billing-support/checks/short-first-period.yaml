kind: case
title: The first whole month after a short first period adds no item
fixture: fixtures/short-first-period.json
expect:
  figures:
    seats: 2000
    plan: 10000
    proration: -3548
  findings:
    invoice: TN41PK-261101
    compared_with: TN41PK-261021
    short_first_period: 6452
    seats_added: 2000
    item_added: null
  noOtherFigures: true
  total: 8452
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
    - that: contains(report.reply || '', '$120.00')
      otherwise: the reply does not give $120.00
    - that: contains(report.reply || '', '$84.52')
      otherwise: the reply does not give $84.52
