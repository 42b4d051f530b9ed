kind: case
title: An invoice that lists its tax in both API shapes counts it once
fixture: fixtures/older-discount-and-tax.json
expect:
  figures:
    discounts: 1200
    tax: 1120
  noOtherFigures: true
  total: 2320
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
