kind: case
title: Exclusive taxes and shipping are figures, and tax on shipping is tax
fixture: fixtures/tax-and-shipping.json
expect:
  figures:
    seats: 5000
    tax: 620
    shipping: 700
  noOtherFigures: true
  total: 6320
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
