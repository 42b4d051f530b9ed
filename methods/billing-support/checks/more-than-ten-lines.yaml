kind: case
title: Lines past the tenth count, and many small items are folded into one figure
fixture: fixtures/more-than-ten-lines.json
expect:
  figures:
    seats: 5000
    one_off: 4450
  noOtherFigures: true
  total: 9450
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
