kind: case
title: The end of a trial on a tiered price is not put down to the seat that was added
fixture: fixtures/trial-end-tiered.json
expect:
  figures:
    plan: 22000
  findings:
    invoice: TN41PK-261101
    compared_with: TN41PK-261018
    trial_ended: 22000
    seats_added: null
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
    - that: contains(report.reply || '', '$220.00')
      otherwise: the reply does not give $220.00
    - that: report.figures[].arithmetic[] | [?ends_with(text, '11 × $20.00 = $220.00')]
      otherwise: the arithmetic lacks 11 × $20.00 = $220.00
