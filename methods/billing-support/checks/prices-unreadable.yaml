kind: case
title: Without its price, a line that is billed in arrears counts as usage, with an open question
fixture: fixtures/prices-unreadable.json
expect:
  figures:
    seats: 10000
    usage: 1200
  noOtherFigures: true
  total: 11200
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
