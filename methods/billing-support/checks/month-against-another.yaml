kind: case
title: Two months that are named are compared with each other, whatever lies between them
fixture: fixtures/month-against-another.json
expect:
  figures:
    seats: 30000
  noOtherFigures: true
  total: 30000
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
