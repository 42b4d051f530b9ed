kind: case
title: With no invoice in the month to compare with, the one before is used, and the answer asks about it
fixture: fixtures/against-month-without-invoice.json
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
