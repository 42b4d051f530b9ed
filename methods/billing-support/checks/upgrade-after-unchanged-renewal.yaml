kind: case
title: When the latest renewal did not change, the extra invoice after it is the one that is meant
fixture: fixtures/upgrade-after-unchanged-renewal.json
expect:
  figures:
    proration: 2516
  findings:
    invoice: TN41PK-261102
    compared_with: null
    mid_period_change: 2516
  noOtherFigures: true
  total: 2516
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
