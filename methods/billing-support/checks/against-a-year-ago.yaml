kind: case
title: The month to compare with is found beyond the latest invoices
fixture: fixtures/against-a-year-ago.json
expect:
  figures:
    seats: 10000
  noOtherFigures: true
  total: 10000
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
