kind: case
title: A replacement that gives only the total is explained by what the void invoice was made of
fixture: fixtures/reissued-as-one-line.json
expect:
  figures:
    seats: 4000
    discounts: -1400
  findings:
    invoice: TN41PK-261103
    compared_with: TN41PK-261001
    replaces: TN41PK-261101
    seats_added: 4000
    discount_started: -1400
  noOtherFigures: true
  total: 2600
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
