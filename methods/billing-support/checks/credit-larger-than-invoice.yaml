kind: case
title: Only the credit that an invoice used counts
fixture: fixtures/credit-larger-than-invoice.json
expect:
  figures:
    credits: 7000
  noOtherFigures: true
  total: 7000
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
