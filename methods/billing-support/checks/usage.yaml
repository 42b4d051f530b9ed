kind: case
title: Metered lines are usage, at any price and beside seats
fixture: fixtures/usage.json
expect:
  figures:
    seats: 5000
    usage: 14184
  noOtherFigures: true
  total: 19184
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
