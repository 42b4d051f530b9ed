kind: case
title: One customer's figures are not noted on a contact who holds another's id
fixture: fixtures/pasted-id-of-someone-else.json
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
    - that: report.openQuestions
      otherwise: there is no open question
