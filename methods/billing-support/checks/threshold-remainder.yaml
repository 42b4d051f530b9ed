kind: case
title: A renewal that bills only the usage after a threshold tells the same story
fixture: fixtures/threshold-remainder.json
expect:
  figures:
    usage: -25000
  findings:
    invoice: TN41PK-261101
    compared_with: TN41PK-261001
    usage_changed: 50000
    already_billed: -75000
  noOtherFigures: true
  total: -25000
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
