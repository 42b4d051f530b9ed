kind: case
title: Two invoices that are named win over a month to compare with
fixture: fixtures/against-beside-two-numbers.json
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
