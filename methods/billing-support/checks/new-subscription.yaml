kind: case
title: A new subscription is named as a cause
fixture: fixtures/new-subscription.json
expect:
  figures:
    plan: 9700
  noOtherFigures: true
  total: 9700
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
