kind: case
title: An invoice that is too long for the list is read again in full
fixture: fixtures/longer-than-the-list-reads.json
expect:
  figures:
    seats: 5000
    one_off: 1100
  noOtherFigures: true
  total: 6100
  unexplained: 0
  calls:
    required:
      - stripe.invoices.get
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
