kind: case
title: A contact with the pasted customer's address gets the note, though their own id is stale
fixture: fixtures/pasted-id-and-stale-contact.json
expect:
  figures:
    seats: 5000
  noOtherFigures: true
  total: 5000
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
