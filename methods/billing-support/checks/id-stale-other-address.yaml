kind: case
title: A contact with a stale id gets the note when a search finds the customer by name alone
fixture: fixtures/id-stale-other-address.json
expect:
  figures:
    seats: 5000
  noOtherFigures: true
  total: 5000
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
