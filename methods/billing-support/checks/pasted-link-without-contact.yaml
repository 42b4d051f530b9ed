kind: case
title: A pasted customer link is answered even when Intercom has no one for the note
fixture: fixtures/pasted-link-without-contact.json
expect:
  figures:
    seats: 5000
  noOtherFigures: true
  total: 5000
  unexplained: 0
  writes: []
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
