kind: case
title: A removed seat, and a proration that does not recur, lower the invoice
fixture: fixtures/seats-removed.json
expect:
  figures:
    seats: -5000
    proration: -1700
  noOtherFigures: true
  total: -6700
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
