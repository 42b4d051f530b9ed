kind: case
title: Credit grants and credit notes before payment count, and those after payment do not
fixture: fixtures/grants-and-credit-notes.json
expect:
  figures:
    discounts: -1000
    credits: -2420
  noOtherFigures: true
  total: -3420
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
