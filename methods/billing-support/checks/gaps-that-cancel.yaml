kind: case
title: Equal gaps on both invoices are still an open question
fixture: fixtures/gaps-that-cancel.json
expect:
  figures: {}
  noOtherFigures: true
  total: 0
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
