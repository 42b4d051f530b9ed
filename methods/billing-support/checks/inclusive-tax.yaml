kind: case
title: Tax that is inside the prices adds nothing
fixture: fixtures/inclusive-tax.json
expect:
  figures:
    seats: 6000
  noOtherFigures: true
  total: 6000
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
