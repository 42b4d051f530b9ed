kind: case
title: An amount below the minimum charge is rolled forward, and collected next time
fixture: fixtures/rolled-forward.json
expect:
  figures:
    seats: 90
    credits: 67
  noOtherFigures: true
  total: 157
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
