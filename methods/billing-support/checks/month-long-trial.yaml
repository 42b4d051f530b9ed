kind: case
title: The subscription shows that a whole free month on a tiered price was a trial
fixture: fixtures/month-long-trial.json
expect:
  figures:
    plan: 22000
  findings:
    invoice: TN41PK-261101
    compared_with: TN41PK-261001
    trial_ended: 22000
  noOtherFigures: true
  total: 22000
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
