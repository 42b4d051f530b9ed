kind: case
title: A yearly item beside a monthly one renews, and is found on last year's invoice, beyond the first page
fixture: fixtures/mixed-interval.json
expect:
  figures:
    plan: 120000
  findings:
    invoice: TN41PK-261101
    compared_with: TN41PK-261001
    own_interval: 120000
    item_added: null
  noOtherFigures: true
  total: 120000
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
    - that: contains(report.reply || '', '$1,230.00')
      otherwise: the reply does not give $1,230.00
    - that: contains(report.reply || '', '$1,200.00')
      otherwise: the reply does not give $1,200.00
    - that: report.figures[].arithmetic[] | [?ends_with(text, '$1,200.00')]
      otherwise: the arithmetic lacks $1,200.00
