kind: case
title: A renewal on the 1st is that month's invoice, also where it is still the day before
fixture: fixtures/month-west-of-utc.json
expect:
  figures:
    seats: 10000
  noOtherFigures: true
  total: 10000
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
