kind: case
title: An add-on that comes and another that goes are plan, and not seats
fixture: fixtures/add-ons.json
expect:
  figures:
    plan: 17000
  noOtherFigures: true
  total: 17000
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
