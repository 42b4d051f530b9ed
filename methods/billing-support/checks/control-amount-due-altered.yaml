kind: case
title: "Control: a gap on the earlier invoice, however small, is unexplained and never credit"
fixture: fixtures/control-amount-due-altered.json
expect:
  figures:
    seats: 5000
    credits: -200
  noOtherFigures: true
  total: 4799
  unexplained: -1
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
    - that: report.openQuestions
      otherwise: there is no open question
