kind: case
title: A rate that the invoice lists is given exactly, however small the invoice
fixture: fixtures/tax-rate-listed.json
expect:
  figures:
    tax: 4
  noOtherFigures: true
  total: 4
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
