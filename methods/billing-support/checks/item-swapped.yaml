kind: case
title: A subscription item that moves to another product is still the same item
fixture: fixtures/item-swapped.json
expect:
  figures:
    seats: -2000
    plan: 9000
  noOtherFigures: true
  total: 7000
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
