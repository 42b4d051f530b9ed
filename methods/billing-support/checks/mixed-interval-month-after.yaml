kind: case
title: A yearly item that is paid for is not said to be removed from the next month's invoice
fixture: fixtures/mixed-interval-month-after.json
expect:
  figures:
    plan: -120000
  findings:
    invoice: TN41PK-261101
    compared_with: TN41PK-261001
    own_interval: -120000
    item_removed: null
  noOtherFigures: true
  total: -120000
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
