kind: case
title: A fractional quantity is read exactly, and not as its truncation
fixture: fixtures/fractional-quantity.json
expect:
  figures:
    seats: 2000
    plan: 3500
  noOtherFigures: true
  total: 5500
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
