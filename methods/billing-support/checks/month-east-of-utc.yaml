kind: case
title: A renewal on the asker's 1st is that month's invoice, also while it is the day before in UTC
fixture: fixtures/month-east-of-utc.json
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
