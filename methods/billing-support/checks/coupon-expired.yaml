kind: case
title: A coupon that ran out raises the invoice, and is not taken for seats
fixture: fixtures/coupon-expired.json
expect:
  figures:
    seats: 2400
    discounts: 1200
  noOtherFigures: true
  total: 3600
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
