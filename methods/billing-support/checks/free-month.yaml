kind: case
title: A month that is free is plan, apart from the seats that were added
fixture: fixtures/free-month.json
expect:
  figures:
    seats: 5000
    plan: -20000
  noOtherFigures: true
  total: -15000
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
