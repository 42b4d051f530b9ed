kind: case
title: "Control: when the total alone is altered, the figures stay and the difference is unexplained"
fixture: fixtures/control-total-altered.json
expect:
  figures:
    seats: 5000
  noOtherFigures: true
  total: 5777
  unexplained: 777
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
    - that: report.openQuestions
      otherwise: there is no open question
