kind: case
title: A draft that was asked for uses credit only down to nothing, and is called a draft
fixture: fixtures/draft-with-credit.json
expect:
  figures:
    seats: 5000
    credits: -10000
  noOtherFigures: true
  total: -5000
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
