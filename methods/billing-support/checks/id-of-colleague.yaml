kind: case
title: A contact without the Stripe id is served by the one that their colleague holds
fixture: fixtures/id-of-colleague.json
expect:
  figures:
    seats: 5000
  noOtherFigures: true
  total: 5000
  unexplained: 0
  calls:
    forbidden:
      - stripe.customers.search
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
