kind: case
title: Two invoices of one subscription that are both named are compared with each other
fixture: fixtures/two-invoices-named.json
expect:
  figures:
    seats: 15000
  noOtherFigures: true
  total: 15000
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
