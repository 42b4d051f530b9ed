kind: case
title: A coupon that covers no product on the invoice is not said to be removed
fixture: fixtures/coupon-for-another-product.json
expect:
  figures:
    plan: 1000
    discounts: 500
  noOtherFigures: true
  total: 1500
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
