kind: case
title: At an unchanged tiered or package price, the whole change is seats
fixture: fixtures/tiers-and-packages.json
expect:
  figures:
    seats: 16200
  noOtherFigures: true
  total: 16200
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
