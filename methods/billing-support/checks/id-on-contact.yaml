kind: case
title: One look-up finds the customer, and one list has their invoices
fixture: fixtures/id-on-contact.json
expect:
  figures:
    seats: 5000
  noOtherFigures: true
  total: 5000
  unexplained: 0
  calls:
    inOrder:
      - customers.find
      - stripe.invoices.list
    atMost: 2
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
