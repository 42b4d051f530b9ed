kind: case
title: The tax on added seats is kept apart from the change of rate
fixture: fixtures/tax-rate-and-seats.json
expect:
  figures:
    seats: 5000
    tax: 1350
  findings:
    invoice: TN41PK-261101
    compared_with: TN41PK-261001
    seats_added: 5000
    tax_followed: 1050
    tax_rate_changed: 300
  noOtherFigures: true
  total: 6350
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
