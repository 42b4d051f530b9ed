kind: case
title: A coupon with no end that is gone was removed
fixture: fixtures/coupon-forever.json
expect:
  figures:
    discounts: 700
  noOtherFigures: true
  total: 700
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
