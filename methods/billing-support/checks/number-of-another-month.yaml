kind: case
title: An invoice that is named wins over the month, and the answer asks whether it is the right one
fixture: fixtures/number-of-another-month.json
expect:
  figures:
    seats: 20000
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
    - that: report.openQuestions
      otherwise: there is no open question
