kind: case
title: A new add-on is not taken for the old plan because it is listed first
fixture: fixtures/add-on-listed-first.json
expect:
  figures:
    seats: 5000
    plan: 9900
    shipping: 650
  noOtherFigures: true
  total: 15550
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
