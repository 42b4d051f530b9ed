kind: case
title: A month beyond the first page of invoices is still found
fixture: fixtures/a-year-ago.json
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
