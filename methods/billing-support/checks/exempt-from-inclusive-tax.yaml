kind: case
title: Tax that Stripe took out of an exempt customer's price is unexplained, with the likely cause
fixture: fixtures/exempt-from-inclusive-tax.json
expect:
  figures: {}
  noOtherFigures: true
  total: -909
  unexplained: -909
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
    - that: report.openQuestions
      otherwise: there is no open question
