kind: case
title: Item and invoice discounts each count once, even with one coupon on both
fixture: fixtures/item-and-invoice-discounts.json
expect:
  figures:
    seats: 10000
    discounts: -2800
  noOtherFigures: true
  total: 7200
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
