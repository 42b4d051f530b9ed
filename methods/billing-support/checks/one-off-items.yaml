kind: case
title: One-off items are quoted and never interpreted, and a prorated one is proration
fixture: fixtures/one-off-items.json
expect:
  figures:
    one_off: -10000
    proration: 450
  noOtherFigures: true
  total: -9550
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
