kind: case
title: When price and quantity both change, the quantity at the old price is seats and the rest is plan
fixture: fixtures/price-and-quantity.json
expect:
  figures:
    seats: 15000
    plan: 13000
  noOtherFigures: true
  total: 28000
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
