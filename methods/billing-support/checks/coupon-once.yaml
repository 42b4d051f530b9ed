kind: case
title: A coupon for one invoice is used up
fixture: fixtures/coupon-once.json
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
