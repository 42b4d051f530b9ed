kind: case
title: A dropped add-on is not taken for the plan that stays
fixture: fixtures/add-on-dropped.json
expect:
  figures:
    seats: 5000
    plan: -9900
  noOtherFigures: true
  total: -4900
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
