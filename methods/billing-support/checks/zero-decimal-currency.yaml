kind: case
title: Amounts in JPY have Stripe's number of decimals
fixture: fixtures/zero-decimal-currency.json
expect:
  figures:
    seats: 12500
  noOtherFigures: true
  total: 12500
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
