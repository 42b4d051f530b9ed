kind: case
title: Added seats and the proration for them are kept apart
fixture: fixtures/seats-and-proration.json
expect:
  figures:
    seats: 10000
    proration: 5000
  noOtherFigures: true
  total: 15000
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
