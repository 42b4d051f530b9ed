kind: case
title: Account credit lowers the amount due, and its origin is named
fixture: fixtures/upgrade-and-credit.json
expect:
  figures:
    plan: 30000
    credits: -7500
  noOtherFigures: true
  total: 22500
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
