kind: case
title: A mid-cycle invoice that was asked for is explained on its own
fixture: fixtures/mid-cycle-invoice-asked.json
expect:
  figures:
    proration: 2500
  noOtherFigures: true
  total: 2500
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
