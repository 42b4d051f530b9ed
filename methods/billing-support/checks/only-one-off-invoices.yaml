kind: case
title: A customer with no subscription has their last two invoices compared
fixture: fixtures/only-one-off-invoices.json
expect:
  figures:
    one_off: 2500
  noOtherFigures: true
  total: 2500
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
