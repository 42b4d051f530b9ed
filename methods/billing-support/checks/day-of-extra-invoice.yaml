kind: case
title: A day picks the invoice of that day, and not the month's renewal
fixture: fixtures/day-of-extra-invoice.json
expect:
  figures:
    proration: 2516
  noOtherFigures: true
  total: 2516
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
