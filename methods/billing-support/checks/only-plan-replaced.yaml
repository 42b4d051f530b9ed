kind: case
title: The only plan on each invoice is compared with the other, whatever its ids
fixture: fixtures/only-plan-replaced.json
expect:
  figures:
    seats: 1000
    plan: 7500
  noOtherFigures: true
  total: 8500
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
