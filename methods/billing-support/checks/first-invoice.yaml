kind: case
title: A first invoice is explained on its own
fixture: fixtures/first-invoice.json
expect:
  figures:
    plan: 15000
    one_off: 2000
    tax: 1700
  noOtherFigures: true
  total: 18700
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
