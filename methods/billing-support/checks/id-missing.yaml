kind: case
title: A customer who was matched by name is answered for, and the answer says how they were found
fixture: fixtures/id-missing.json
expect:
  figures:
    seats: 5000
  noOtherFigures: true
  total: 5000
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
