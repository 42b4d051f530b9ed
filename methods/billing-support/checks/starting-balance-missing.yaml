kind: case
title: A starting balance that Stripe left out is named as the likely cause
fixture: fixtures/starting-balance-missing.json
expect:
  figures:
    credits: 500
  noOtherFigures: true
  total: -1000
  unexplained: -1500
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
    - that: report.openQuestions
      otherwise: there is no open question
