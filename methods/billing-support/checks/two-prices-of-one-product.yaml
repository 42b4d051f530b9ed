kind: case
title: Two prices of one product are each compared with themselves
fixture: fixtures/two-prices-of-one-product.json
expect:
  figures:
    seats: 1000
  noOtherFigures: true
  total: 1000
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
