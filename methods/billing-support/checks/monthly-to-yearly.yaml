kind: case
title: A switch to yearly billing is a change of plan with a credit for unused time
fixture: fixtures/monthly-to-yearly.json
expect:
  figures:
    plan: 22500
    proration: -1250
  noOtherFigures: true
  total: 21250
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
