kind: case
title: A code that is no invoice number, or a payment page's link, leaves the choice as an open question
fixture: fixtures/other-code.json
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
