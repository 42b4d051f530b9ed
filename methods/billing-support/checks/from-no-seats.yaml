kind: case
title: Seats that start from none are seats, and a new price for them is plan
fixture: fixtures/from-no-seats.json
expect:
  figures:
    seats: 10900
    plan: 1000
  noOtherFigures: true
  total: 11900
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
