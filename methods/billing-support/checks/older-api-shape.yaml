kind: case
title: The API shape from before 2025 gives the same figures
fixture: fixtures/older-api-shape.json
expect:
  figures:
    seats: 10000
    plan: 3000
    usage: 500
    proration: 800
    one_off: 2500
    tax: 3800
  noOtherFigures: true
  total: 20600
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
