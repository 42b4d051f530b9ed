kind: case
title: Leaving a tiered price values the added seats at its old average
fixture: fixtures/tiers-to-flat-rate.json
expect:
  figures:
    seats: 2400
    plan: 3000
  noOtherFigures: true
  total: 5400
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
