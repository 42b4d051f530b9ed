kind: case
title: A replacement for another amount takes no quantity from the void invoice, and says that it cannot tell why
fixture: fixtures/reissued-for-less.json
expect:
  figures:
    plan: 2500
  findings:
    invoice: TN41PK-261103
    compared_with: TN41PK-261001
    replaces: TN41PK-261101
    not_shown: 2500
  noOtherFigures: true
  total: 2500
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
    - that: report.openQuestions
      otherwise: there is no open question
