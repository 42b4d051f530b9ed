kind: case
title: A negative total leaves nothing due, and the rest becomes credit
fixture: fixtures/negative-total.json
expect:
  figures:
    seats: -20000
    proration: -9000
    credits: 4000
  noOtherFigures: true
  total: -25000
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
