kind: case
title: An amount that is one line of the invoice is explained first, with no open question
fixture: fixtures/amount-is-one-line.json
expect:
  figures:
    plan: 15000
    one_off: 150000
  findings:
    invoice: TN41PK-261101
    compared_with: TN41PK-261001
    item_added: 15000
    one_off_changed: 150000
  noOtherFigures: true
  total: 165000
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
