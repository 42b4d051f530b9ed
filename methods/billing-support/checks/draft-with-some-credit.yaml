kind: case
title: A draft uses the whole of a smaller credit
fixture: fixtures/draft-with-some-credit.json
expect:
  figures:
    seats: 5000
    credits: -1500
  noOtherFigures: true
  total: 3500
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
