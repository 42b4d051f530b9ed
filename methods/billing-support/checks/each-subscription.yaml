kind: case
title: With no amount to go by, each subscription is shown
fixture: fixtures/each-subscription.json
expect:
  figures:
    seats: 5000
    plan: 700
  noOtherFigures: true
  total: 5700
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
