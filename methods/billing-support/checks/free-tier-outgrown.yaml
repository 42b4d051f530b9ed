kind: case
title: Outgrowing a tier that costs nothing is no end of a trial
fixture: fixtures/free-tier-outgrown.json
expect:
  figures:
    seats: 6000
  findings:
    invoice: TN41PK-261101
    compared_with: TN41PK-261001
    seats_added: 6000
    trial_ended: null
  noOtherFigures: true
  total: 6000
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
