kind: case
title: The end of a trial is plan, even when seats were added
fixture: fixtures/trial-ends.json
expect:
  figures:
    plan: 20000
  noOtherFigures: true
  total: 20000
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
